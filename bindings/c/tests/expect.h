// What the test programs share.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwright.h>

static inline void expect(bool holds, const char *what, const char *file, int line) {
  if (holds) return;
  char message[1000];
  size_t count;
  tw_error_message(message, sizeof message, &count);
  fprintf(stderr, "%s:%d: expected %s\nthe latest error: %s\n", file, line, what, message);
  exit(1);
}

#define EXPECT(condition) expect(!!(condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == TW_STATUS_OK)
