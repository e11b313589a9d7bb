// Reads a script, whose format is in `flat/examples/proofs/script.rs`.

#include "expect.h"

typedef struct Script {
  const uint8_t *at, *end;
} Script;

typedef struct List {
  const void *items;
  size_t count;
} List;

static inline uint64_t read_number(Script *from, int size) {
  uint64_t number = 0;
  EXPECT(from->end - from->at >= size);
  for (int place = 0; place < size; place++) number |= (uint64_t)*from->at++ << 8 * place;
  return number;
}

static inline uint32_t read_count(Script *from) { return (uint32_t)read_number(from, 4); }
static inline uint64_t read_word(Script *from) { return read_number(from, 8); }

static inline TwNum read_num(Script *from) {
  TwNum number = {(int64_t)read_word(from)};
  return number;
}

static inline TwHandle read_handle(Script *from) {
  TwHandle handle;
  handle.serial = read_word(from);
  handle.entity = read_count(from);
  return handle;
}

static inline List read_bytes(Script *from) {
  List bytes;
  bytes.count = read_count(from);
  bytes.items = from->at;
  from->at += bytes.count;
  return bytes;
}

static inline Script read_part(Script *from) {
  Script part;
  part.at = (const uint8_t *)read_bytes(from).items;
  part.end = from->at;
  return part;
}

// It lasts until the next one is read, as does a list of entities.
static inline const char *read_text(Script *from) {
  static char text[1000];
  List bytes = read_bytes(from);
  EXPECT(bytes.count < sizeof text);
  memcpy(text, bytes.items, bytes.count);
  text[bytes.count] = 0;
  return text;
}

static inline List read_entities(Script *from) {
  static TwEntity entities[1000];
  List list = {entities, read_count(from)};
  EXPECT(list.count <= 1000);
  for (size_t place = 0; place < list.count; place++) entities[place] = read_count(from);
  return list;
}

static inline void mix(uint64_t *hash, uint64_t word) {
  *hash = ((*hash << 23 | *hash >> 41) ^ word) * 0x9e3779b97f4a7c15u + 1;
}

// It lasts until the next one is opened.
static inline Script open_script(const char *path) {
  static uint8_t bytes[1 << 24];
  FILE *file = fopen(path, "rb");
  EXPECT(file);
  Script script = {bytes, bytes + fread(bytes, 1, sizeof bytes, file)};
  EXPECT(feof(file));
  fclose(file);
  return script;
}

// Writes it beside the script.
static inline void save_replay(const char *script, const char *language, const uint8_t *bytes, size_t count) {
  char path[1000];
  snprintf(path, sizeof path, "%s.%s.twr", script, language);
  FILE *file = fopen(path, "wb");
  EXPECT(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}
