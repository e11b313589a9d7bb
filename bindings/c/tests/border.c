// A caller's mistakes give errors, and lose nothing.

#include "expect.h"

#define FAILS(status, call) EXPECT((call) == TW_STATUS_##status)

static const char *RULES =
    "attribute.Health.base = 100\n"
    "archetype.Hero = { attributes = { Health = 100 }, abilities = ['Wave'] }\n"
    "ability.Wave.script = [{ cue = 'Hello' }]\n"
    "effect.Hit.execute = [{ attribute = 'Health', add = -10 }]\n";

static bool error_says(const char *words) {
  char message[500];
  size_t count;
  OK(tw_error_message(message, sizeof message, &count));
  return strstr(message, words);
}

static uint64_t checksum(TwWorldView world) {
  uint64_t sum;
  OK(tw_world_checksum(world, &sum));
  return sum;
}

static TwAnyId id(TwRules rules, TwIdKind kind, const char *name) {
  TwAnyId found;
  OK(tw_rules_id(rules, kind, name, &found));
  return found;
}

static TwWorld world_with_hero(TwRules rules) {
  TwWorld world;
  TwEntity hero;
  OK(tw_world_new(rules, NULL, NULL, 0, &world));
  OK(tw_world_spawn(world, id(rules, TW_ID_KIND_ARCHETYPE, "Hero"), &hero));
  EXPECT(hero == 0);
  return world;
}

static void handles(TwRules rules) {
  TwWorld stale = world_with_hero(rules);
  OK(tw_free(stale));
  TwWorld world = world_with_hero(rules);  // In the slot that has just been freed.
  uint64_t tick, before = checksum(world);
  uint64_t bad[] = {0, 1, stale, rules, world + 1, world ^ 1u << 20, world ^ 1u << 30, UINT64_MAX};
  for (size_t place = 0; place < sizeof bad / sizeof *bad; place++) {
    FAILS(BAD_HANDLE, tw_world_step(bad[place]));
    FAILS(BAD_HANDLE, tw_world_tick(bad[place], &tick));
  }
  FAILS(BAD_HANDLE, tw_world_step(rules));
  EXPECT(error_says("expected a World, not a Rules"));
  FAILS(BAD_HANDLE, tw_free(stale));
  EXPECT(error_says("freed"));
  OK(tw_free(0));
  EXPECT(checksum(world) == before);
  OK(tw_free(world));
}

static void arguments(TwRules rules, TwWorld world) {
  TwRules none;
  TwAnyId found;
  TwNum number;
  uint64_t words[2];
  FAILS(BAD_ARGUMENT, tw_rules_parse(NULL, &none));
  FAILS(BAD_ARGUMENT, tw_rules_parse("a = '\xff'", &none));
  EXPECT(error_says("`text` is not UTF-8"));
  FAILS(BAD_ARGUMENT, tw_rules_parse("", NULL));
  FAILS(BAD_ARGUMENT, tw_rules_id(rules, 200, "Hit", &found));
  FAILS(BAD_ARGUMENT, tw_world_attach(world, NULL, 3));
  FAILS(BAD_ARGUMENT, tw_world_attach(world, (uint8_t *)words, SIZE_MAX));
  FAILS(BAD_ARGUMENT, tw_world_tick(world, (uint64_t *)(void *)((char *)words + 1)));
  FAILS(BAD_ARGUMENT, tw_world_rewind(world, NULL));
  FAILS(BAD_ARGUMENT, tw_num_from_double(1e30, &number));
  FAILS(BAD_ARGUMENT, tw_num_from_double(strtod("nan", NULL), &number));

  FAILS(UNKNOWN_NAME, tw_rules_id(rules, TW_ID_KIND_ATTRIBUTE, "Helth", &found));
  EXPECT(error_says("did you mean \"Health\""));
  FAILS(UNKNOWN_NAME, tw_world_get(world, 0, id(rules, TW_ID_KIND_EFFECT, "Hit"), &number));
  FAILS(UNKNOWN_NAME, tw_world_get(world, 0, 0, &number));
  FAILS(NOTHING, tw_world_get(world, 99, id(rules, TW_ID_KIND_ATTRIBUTE, "Health"), &number));

  TwCheckpoint unset = {0, 0, 0}, saved;
  OK(tw_world_checkpoint(world, &saved));
  FAILS(BAD_CHECKPOINT, tw_world_rewind(world, &unset));
  OK(tw_world_rewind(world, &saved));

  char details[500];
  size_t count;
  FAILS(BAD_RULES, tw_rules_parse("\nattribute.Health.bse = 1", &none));
  OK(tw_error_details(details, sizeof details, &count));
  EXPECT(strstr(details, "\"line\":2") && strstr(details, "\"suggestion\":\"base\""));
}

static void commands(TwRules rules, TwWorld world) {
  TwEffectId hit = id(rules, TW_ID_KIND_EFFECT, "Hit");
  uint64_t before = checksum(world);
  TwOutcome outcome;
  TW_COMMAND(command, 20);
  FAILS(BAD_COMMAND, tw_world_run(world, &command, &outcome));
  OK(tw_command_by(&command, 0));
  FAILS(BAD_COMMAND, tw_world_run(world, &command, &outcome));

  OK(tw_command_apply(&command, hit, 0));
  FAILS(BAD_ARGUMENT, tw_world_run(world, &command, NULL));
  FAILS(BAD_ARGUMENT, tw_world_run(world, NULL, &outcome));
  FAILS(SHORT_BUFFER, tw_command_level(&command, tw_num(2)));
  FAILS(BAD_COMMAND, tw_world_run(world, &command, &outcome));
  EXPECT(error_says("needs 28 bytes, and has 20"));

  // What a failed call has left out must not run, whatever follows it.
  OK(tw_command_spawn_plain(&command));
  FAILS(BAD_ARGUMENT, tw_command_named(&command, "\xff"));
  FAILS(SHORT_BUFFER, tw_command_first(&command));
  FAILS(BAD_COMMAND, tw_world_run(world, &command, &outcome));

  OK(tw_command_apply(&command, hit, 0));
  for (command.size--; command.size > 0; command.size--) {
    FAILS(BAD_COMMAND, tw_world_run(world, &command, &outcome));
  }
  for (TwEffectId unknown = 0; unknown < 2; unknown++) {
    OK(tw_command_apply(&command, unknown, 0));
    OK(tw_world_run(world, &command, &outcome));
    EXPECT(outcome.refused && outcome.reason == TW_REASON_UNKNOWN_NAME);
  }
  EXPECT(checksum(world) == before);
}

static void short_buffers(TwWorld world) {
  TwEvent events[4];
  size_t count = 0, again;
  OK(tw_world_step(world));
  FAILS(SHORT_BUFFER, tw_world_events(world, NULL, 0, &count));
  FAILS(BAD_ARGUMENT, tw_world_events(world, NULL, 4, &again));
  FAILS(BAD_ARGUMENT, tw_world_events(world, events, 4, NULL));
  OK(tw_world_events(world, events, count, &again));
  EXPECT(count == 1 && again == 1 && events[0].kind == TW_EVENT_KIND_SPAWNED);

  // On the heap, where valgrind sees its end.
  char *text = malloc(5);
  FAILS(SHORT_BUFFER, tw_num_text(tw_num(12345), text, 5, &count));
  EXPECT(count == 5 && strcmp(text, "1234") == 0);
  FAILS(BAD_ARGUMENT, tw_world_describe_event(world, 1, text, 5, &count));
  FAILS(SHORT_BUFFER, tw_error_message(text, 5, &count));
  EXPECT(error_says("there is no event 1"));
  FAILS(SHORT_BUFFER, tw_world_snapshot(world, (uint8_t *)text, 5, &count));
  free(text);
}

static TwWorld calling;
static int released;

static bool fail(void *context, const TwNum *given, size_t count, TwNum *out) {
  (void)context, (void)given, (void)count, (void)out;
  FAILS(BUSY, tw_world_step(calling));
  FAILS(BUSY, tw_free(calling));
  return false;
}

static void release(void *context) { *(int *)context += 1; }

static void functions(void) {
  const char *text = "attribute.Health = {}\neffect.Hit.execute = [{ attribute = 'Health', add = 'odd(1)' }]";
  TwRulesBuilder builder;
  TwRules rules;
  TwOutcome outcome;
  OK(tw_rules_builder_new(&builder));
  FAILS(BAD_ARGUMENT, tw_rules_builder_function(builder, "odd", 1, 0, NULL, &released, release));
  EXPECT(released == 1);
  OK(tw_rules_builder_function(builder, "odd", 1, 0, fail, &released, release));
  OK(tw_rules_builder_file(builder, "rules.toml", (const uint8_t *)text, strlen(text)));
  OK(tw_rules_builder_build(builder, &rules));
  OK(tw_world_new(rules, NULL, NULL, 0, &calling));
  TW_COMMAND(command, 32);
  OK(tw_command_spawn_plain(&command));
  OK(tw_world_run(calling, &command, &outcome));
  OK(tw_command_apply(&command, id(rules, TW_ID_KIND_EFFECT, "Hit"), outcome.entity));
  OK(tw_free(builder));
  OK(tw_free(rules));

  FAILS(FUNCTION_FAILED, tw_world_run(calling, &command, &outcome));
  EXPECT(error_says("`odd`"));
  FAILS(POISONED, tw_world_step(calling));
  EXPECT(released == 1);
  OK(tw_free(calling));
  EXPECT(released == 2);
}

static void servers(TwRules rules) {
  TwWorld world = world_with_hero(rules);
  TwServer server;
  TwClient client;
  TwPlayer player;
  uint8_t key[32] = {1};
  FAILS(BAD_ARGUMENT, tw_server_with_key(world, key, 31, NULL, &server));
  FAILS(BAD_ARGUMENT, tw_server_with_key(world, key, 32, NULL, NULL));
  OK(tw_server_with_key(world, key, 32, NULL, &server));
  FAILS(BAD_HANDLE, tw_world_step(world));
  FAILS(BAD_HANDLE, tw_world_step(server));
  FAILS(BAD_ARGUMENT, tw_server_step_with(server, NULL, NULL));
  FAILS(BAD_MESSAGE, tw_server_receive(server, 5, key, 32));
  FAILS(BAD_MESSAGE, tw_client_join(rules, key, 32, &client));
  FAILS(BAD_REPLAY, tw_player_new(key, 32, 0, &player));
  FAILS(BAD_SNAPSHOT, tw_world_restore(rules, NULL, 0, NULL, &world));
  OK(tw_free(server));
}

static void floats(void) {
  for (int thousandths = -2000; thousandths <= 2000; thousandths += 7) {
    char text[16];
    TwNum parsed, single, wide;
    snprintf(text, sizeof text, "%.3f", thousandths / 1000.0);
    OK(tw_num_parse(text, &parsed));
    OK(tw_num_from_float(strtof(text, NULL), &single));
    OK(tw_num_from_double(strtod(text, NULL), &wide));
    EXPECT(single.bits == parsed.bits && wide.bits == parsed.bits);
  }
}

int main(void) {
  TwRules rules;
  OK(tw_rules_parse(RULES, &rules));
  TwWorld world = world_with_hero(rules);
  handles(rules);
  arguments(rules, world);
  commands(rules, world);
  short_buffers(world);
  functions();
  servers(rules);
  floats();
  OK(tw_free(world));
  OK(tw_free(rules));
  puts("every mistake gave its error");
}
