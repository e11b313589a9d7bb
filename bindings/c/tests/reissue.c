// Reissues golden matches through the C API, and records them: `reissue_c SCRIPT...`

#include "script.h"
// After what it reads with.
#include "generated/reissue.h"

static bool twice(void *context, const TwNum *x, size_t count, TwNum *out) {
  (void)context;
  return count == 1 && tw_num_add(x[0], x[0], out) == TW_STATUS_OK;
}

static bool share(void *context, const TwNum *x, size_t count, TwNum *out) {
  (void)context;
  return count == 2 && tw_num_divide(x[0], x[1], out) == TW_STATUS_OK;
}

static TwWorld start(Script *script) {
  TwRulesBuilder builder;
  OK(tw_rules_builder_new(&builder));
  OK(tw_rules_builder_behaviour(builder, read_count(script)));
  OK(tw_rules_builder_stand_ins(builder));
  OK(tw_rules_builder_function(builder, "twice", 1, 0, twice, NULL, NULL));
  OK(tw_rules_builder_function(builder, "share", 2, 3, share, NULL, NULL));
  for (uint32_t files = read_count(script); files > 0; files--) {
    const char *name = read_text(script);
    List bytes = read_bytes(script);
    OK(tw_rules_builder_file(builder, name, bytes.items, bytes.count));
  }
  TwRules rules;
  TwWorld world;
  uint64_t fingerprint;
  OK(tw_rules_builder_build(builder, &rules));
  OK(tw_rules_fingerprint(rules, &fingerprint));
  EXPECT(fingerprint == read_word(script));
  List snapshot = read_bytes(script);
  OK(tw_world_restore(rules, snapshot.items, snapshot.count, NULL, &world));
  OK(tw_free(builder));
  OK(tw_free(rules));
  return world;
}

static void run_commands(Script *script, TwWorld world) {
  TW_COMMAND(command, 20000);
  for (uint32_t commands = read_count(script); commands > 0; commands--) {
    Script calls = read_part(script);
    while (calls.at < calls.end) read_call(&calls, &command);
    TwOutcome outcome;
    OK(tw_world_run(world, &command, &outcome));
  }
}

static uint64_t hash_events(TwWorld world) {
  static TwEvent events[10000];
  static TwDetail details[1000];
  uint64_t hash = 0;
  size_t count, listed;
  OK(tw_world_events(world, events, 10000, &count));
  for (uint32_t place = 0; place < count; place++) {
    const TwEvent *event = &events[place];
    mix(&hash, event->kind);
    mix(&hash, event->cause);
    mix(&hash, event->cause_entity);
    mix(&hash, event->cause_subject);
    hash_fields(event, &hash);
    OK(tw_world_event_details(world, place, details, 1000, &listed));
    for (const TwDetail *detail = details; detail < details + listed; detail++) {
      mix(&hash, detail->kind);
      mix(&hash, detail->entity);
      mix(&hash, detail->id);
      mix(&hash, (uint64_t)detail->value.bits);
    }
  }
  return hash;
}

static void reissue(const char *path) {
  Script script = open_script(path);
  TwWorld world = start(&script);
  TwRecorder recorder;
  uint64_t checksum;
  OK(tw_recorder_new(world, &recorder));
  for (uint32_t ticks = read_count(&script); ticks > 0; ticks--) {
    run_commands(&script, world);
    List attachment = read_bytes(&script);
    OK(tw_world_attach(world, attachment.items, attachment.count));
    OK(tw_world_step(world));
    OK(tw_recorder_record(recorder, world));
    OK(tw_world_checksum(world, &checksum));
    EXPECT(checksum == read_word(&script));
    EXPECT(hash_events(world) == read_word(&script));
  }
  run_commands(&script, world);
  OK(tw_world_checksum(world, &checksum));
  EXPECT(checksum == read_word(&script) && script.at == script.end);

  size_t size;
  OK(tw_recorder_finish_with(recorder, world));
  EXPECT(tw_recorder_bytes(recorder, NULL, 0, &size) == TW_STATUS_SHORT_BUFFER);
  uint8_t *replay = malloc(size);
  OK(tw_recorder_bytes(recorder, replay, size, &size));
  save_replay(path, "c", replay, size);
  free(replay);
  OK(tw_free(recorder));
  OK(tw_free(world));
}

int main(int count, char **arguments) {
  EXPECT(count > 1);
  for (int place = 1; place < count; place++) {
    // So that the last line before a failure names the match.
    fprintf(stderr, "%s\n", arguments[place]);
    reissue(arguments[place]);
  }
}
