// What C++ adds to C: ownership, results, names, callbacks and exceptions. `names.hpp` is generated from the
// rules.

#include <stdexcept>
#include <tickwright.hpp>
#include <unordered_set>

#include "expect.h"
#include "names.hpp"

using namespace tickwright;

template <class Call>
static bool raises(Status status, Call call) {
  try {
    call();
  } catch (const Error &error) {
    return error.status() == status;
  }
  return false;
}

static void results_and_names(const Rules &rules) {
  World world = World::create(rules, {42}).value();
  Entity mage = world.spawn(names::archetypes::Mage).value();
  EXPECT(world.seed().value() == 42 && world.get(mage, names::attributes::Mana).value() == Num(100));
  EXPECT(attribute_id(rules, "mana").value() == names::attributes::Mana);
  EXPECT(rules.name(names::tags::Whoosh).value() == "Whoosh" && !world.get(nobody, "Mana").value());
  EXPECT(std::unordered_set<Entity>({mage, nobody, mage}).size() == 2);

  auto misspelt = world.get(mage, std::string("Manna"));
  EXPECT(!misspelt.ok() && strstr(misspelt.error().what(), "did you mean"));
  EXPECT(raises(Status::UnknownName, [&] { misspelt.value(); }));
  EXPECT(world.run(Command::apply("Burm", mage))->reason == Reason::UnknownName);
  EXPECT(world.refusal().value().find("\"Burn\"") != std::string::npos);

  // Too long for a command's own room.
  std::string name(300, 'x');
  Entity named = world.run(Command::spawn("Mage").named(name).base("Gold", 3))->entity;
  EXPECT(world.name(named).value() == name && world.get(named, "Gold").value() == Num(3));

  World moved = std::move(world);
  EXPECT(world.step().error().status() == Status::BadHandle && moved.step());
  uint64_t handle = moved.handle();
  moved = World();
  EXPECT(tw_world_step(handle) == TW_STATUS_BAD_HANDLE);
}

static void a_function_that_throws() {
  auto kept = std::make_shared<int>();
  {
    RulesBuilder builder = RulesBuilder::create().value();
    const char *text =
        "attribute.Health = {}\neffect.Hit.execute = [{ attribute = 'Health', add = 'odd(1)' }]";
    builder.file("rules.toml", bytes_of(text)).value();
    builder.function("odd", 1, 0, [kept](Span<Num>) -> Num { throw std::runtime_error("no"); }).value();
    World world = World::create(builder.build().value()).value();
    Entity hero = world.run(Command::spawn_plain())->entity;
    EXPECT(raises(Status::FunctionFailed, [&] { world.run(Command::apply("Hit", hero)).value(); }));
    EXPECT(kept.use_count() == 2);
  }
  EXPECT(kept.use_count() == 1);
}

static void a_client_and_a_server(const Rules &rules) {
  World world = World::create(rules).value();
  Entity hero = world.spawn("Mage").value(), near = world.spawn("Mage").value(),
         far = world.spawn("Mage").value();
  Server server = Server::create(std::move(world)).value();
  ClientId id = server.join().value();
  server.set_owner(hero, id).value();
  server.show_only(id, {near, far}).value();
  server.step().value();
  EXPECT(server.poll().value() == 1 && server.recipient(0).value() == id);
  Client client = Client::join(rules, server.message(0).value()).value();

  Key first = client.predict(Command::activate("Bolt", hero).on(near))->key;
  Key second = client.predict(Command::activate("Bolt", hero).on(far))->key;
  EXPECT(client.world().get(hero, "Mana").value() == Num(80) && !client.world().get(near, "Gold").value());
  client.step().value();
  server.receive(id, client.message().value()).value();
  auto allows = [&](const Request &request, Span<Detail> details) {
    EXPECT(details.size() == 0 && request.level == Num(1) && request.stacks == 1);
    EXPECT(request.action == ActionKind::Activate && request.subject == names::abilities::Bolt);
    EXPECT(server.world().exists(request.target).value() && server.step().error().status() == Status::Busy);
    return request.is_allowed_by_default && request.target != far;
  };
  server.step_with(allows).value();
  EXPECT(server.poll().value() == 1 &&
         client.receive(server.message(0).value()).value() == Received::Confirmed);
  client.poll().value();
  std::vector<Verdict> verdicts = client.verdicts().value();
  EXPECT(verdicts.size() == 2 && verdicts[0].key == first && verdicts[0]);
  EXPECT(verdicts[1].key == second && verdicts[1].rejection == Rejection::NotAllowed);
  EXPECT(client.world().get(hero, "Mana").value() == Num(90));
  EXPECT(client.world().get(near, "Health").value() == server.world().get(near, "Health").value());
}

int main(int count, char **arguments) {
  EXPECT(count == 2);
  Rules rules = Rules::load(arguments[1]).value();
  results_and_names(rules);
  a_function_that_throws();
  a_client_and_a_server(rules);
  puts("the tour is over");
}
