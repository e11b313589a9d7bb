// Reissues golden matches through the C++ API, and records them: `reissue_cpp SCRIPT...`

#include <tickwright.hpp>

#include "script.h"

using namespace tickwright;

template <class T>
static Span<T> span_of(List list) {
  return {static_cast<const T *>(list.items), list.count};
}

static Num wrap(TwNum number) { return Num::from_bits(number.bits); }
static Handle wrap(TwHandle handle) { return {handle.serial, {handle.entity}}; }

#include "generated/reissue.hpp"

static World start(Script *script) {
  RulesBuilder builder = RulesBuilder::create().value();
  builder.behaviour(read_count(script)).value();
  builder.stand_ins().value();
  builder.function("twice", 1, 0, [](Span<Num> x) { return x[0] + x[0]; }).value();
  builder.function("share", 2, 3, [](Span<Num> x) { return x[0] / x[1]; }).value();
  for (uint32_t files = read_count(script); files > 0; files--) {
    const char *name = read_text(script);
    builder.file(name, span_of<uint8_t>(read_bytes(script))).value();
  }
  Rules rules = builder.build().value();
  EXPECT(rules.fingerprint().value() == read_word(script));
  return World::restore(rules, span_of<uint8_t>(read_bytes(script))).value();
}

static void run_commands(Script *script, World &world) {
  for (uint32_t commands = read_count(script); commands > 0; commands--) {
    Command command;
    for (Script calls = read_part(script); calls.at < calls.end;) command = read_call(&calls, command);
    world.run(command).value();
  }
}

static uint64_t hash_events(const WorldView &world, std::vector<Event> &events) {
  uint64_t hash = 0;
  uint32_t place = 0;
  world.events(events).value();
  for (const Event &event : events) {
    mix(&hash, static_cast<uint64_t>(event.kind));
    mix(&hash, static_cast<uint64_t>(event.cause));
    mix(&hash, event.cause_entity.bits);
    mix(&hash, event.cause_subject.bits);
    hash_fields(event, &hash);
    for (const Detail &detail : world.event_details(place++).value()) {
      mix(&hash, static_cast<uint64_t>(detail.kind));
      mix(&hash, detail.entity.bits);
      mix(&hash, detail.id.bits);
      mix(&hash, static_cast<uint64_t>(detail.value.bits()));
    }
  }
  return hash;
}

static void reissue(const char *path) {
  Script script = open_script(path);
  World world = start(&script);
  Recorder recorder = Recorder::create(world).value();
  std::vector<Event> events;
  for (uint32_t ticks = read_count(&script); ticks > 0; ticks--) {
    run_commands(&script, world);
    world.attach(span_of<uint8_t>(read_bytes(&script))).value();
    world.step().value();
    recorder.record(world).value();
    EXPECT(world.checksum().value() == read_word(&script));
    EXPECT(hash_events(world, events) == read_word(&script));
  }
  run_commands(&script, world);
  EXPECT(world.checksum().value() == read_word(&script) && script.at == script.end);
  recorder.finish_with(world).value();
  std::vector<uint8_t> replay = recorder.bytes().value();
  save_replay(path, "cpp", replay.data(), replay.size());
}

int main(int count, char **arguments) {
  EXPECT(count > 1);
  for (int place = 1; place < count; place++) {
    fprintf(stderr, "%s\n", arguments[place]);
    reissue(arguments[place]);
  }
}
