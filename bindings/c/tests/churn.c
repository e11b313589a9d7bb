// The benchmark `game_churn`, as `workloads` has it: `churn SIZE TICKS RULES`
// Prints the nanoseconds of a tick, by the median of every ten, and the checksum at the end.

#define _POSIX_C_SOURCE 199309L
#include <inttypes.h>
#include <time.h>

#include "expect.h"

static TwWorld world;
static TwAnyId buffs[4], poison, alive, health;
static TwEvent *events;
static uint32_t size;
static uint64_t losses;

static void run(const TwCommand *command) {
  TwOutcome outcome;
  OK(tw_world_run(world, command, &outcome));
  EXPECT(!outcome.refused);
}

// The members' ids are their places in the crowd.
static void tick(uint32_t now) {
  TW_COMMAND(command, 64);
  for (uint32_t buff = 0; buff < 4; buff++) {
    for (uint32_t member = (now + 25 * buff) % 100; member < size; member += 100) {
      tw_command_apply(&command, buffs[buff], member);
      run(&command);
    }
  }
  for (uint32_t member = (now + 2) % 10; now <= 10 && member < size; member += 10) {
    tw_command_apply(&command, poison, member);
    tw_command_by(&command, (member + 1) % size);
    run(&command);
    tw_command_apply(&command, alive, member);
    run(&command);
  }
  size_t count;
  OK(tw_world_step(world));
  OK(tw_world_events(world, events, size, &count));
  TwAttributeChangedEvent changed;
  for (const TwEvent *event = events; event < events + count; event++) {
    losses += tw_as_attribute_changed(event, &changed) && changed.attribute == health;
  }
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int compare(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static void start(const char *path) {
  TwRules rules;
  TwWorldOptions options = {.history = 8, .without_checksums = true};
  OK(tw_rules_load(path, &rules));
  OK(tw_world_new(rules, &options, NULL, 0, &world));
  const char *names[] = {"Buff0", "Buff1", "Buff2", "Buff3"};
  for (int buff = 0; buff < 4; buff++) OK(tw_rules_id(rules, TW_ID_KIND_EFFECT, names[buff], &buffs[buff]));
  OK(tw_rules_id(rules, TW_ID_KIND_EFFECT, "Poison", &poison));
  OK(tw_rules_id(rules, TW_ID_KIND_EFFECT, "Alive", &alive));
  OK(tw_rules_id(rules, TW_ID_KIND_ATTRIBUTE, "Health", &health));
  TW_COMMAND(spawn, 4);
  tw_command_spawn_plain(&spawn);
  for (uint32_t member = 0; member < size; member++) run(&spawn);
  OK(tw_world_step(world));
}

int main(int count, char **arguments) {
  EXPECT(count == 4);
  size = (uint32_t)atoi(arguments[1]);
  size_t batches = (size_t)atoi(arguments[2]) / 10;
  int64_t *times = calloc(batches + 1, sizeof *times);
  events = malloc(size * sizeof *events);
  start(arguments[3]);
  uint32_t now = 1;
  while (now <= 200) tick(now++);

  losses = 0;
  for (size_t batch = 0; batch < batches; batch++) {
    int64_t begun = nanoseconds();
    for (int each = 0; each < 10; each++) tick(now++);
    times[batch] = (nanoseconds() - begun) / 10;
  }
  EXPECT(losses == batches * size);
  uint64_t checksum;
  OK(tw_world_checksum(world, &checksum));
  qsort(times, batches, sizeof *times, compare);
  printf("%" PRId64 " %016" PRIx64 "\n", times[batches / 2], checksum);
}
