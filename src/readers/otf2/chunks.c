#include "chunks.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  END_OF_CHUNK = 0,
  END_OF_BUFFER = 1,
  END_OF_FILE = 2,
  CHUNK_HEADER = 3,
  TIMESTAMP = 5,
  ATTRIBUTE_LIST = 6,
  MAPPING_TABLE = 5, /* among local definitions */
};

#define LITTLE_ENDIAN_MARK 0x42
#define LONG_RECORD 0xff
#define TRAILER_SIZE 2
#define ANCHOR_VERSION_OFFSET 7
#define ANCHOR_TEXTS_OFFSET 46
#define N_ANCHOR_TEXTS 3

typedef struct __attribute__((packed)) {
  uint8_t kind;
  uint8_t byte_order;
  uint64_t first_event; /* from 1 */
  uint64_t last_event;
} Header;

static OtfFileState check_trailer(int file, uint64_t *size) {
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
    return OTF_FILE_MISSING;
  *size = (uint64_t)status.st_size;
  uint8_t trailer[TRAILER_SIZE];
  const bool is_whole =
      *size >= sizeof(Header) + TRAILER_SIZE &&
      pread(file, trailer, TRAILER_SIZE, status.st_size - TRAILER_SIZE) == TRAILER_SIZE &&
      trailer[0] == END_OF_FILE && trailer[1] == END_OF_BUFFER;
  return is_whole ? OTF_FILE_WHOLE : OTF_FILE_CUT;
}

static uint64_t in_host_order(const Header *header, uint64_t number) {
  return header->byte_order == LITTLE_ENDIAN_MARK ? GUINT64_FROM_LE(number)
                                                  : GUINT64_FROM_BE(number);
}

/* A record is its kind, a length and that many bytes. A long one ends the count, since its mark
 * also stands for an undefined id. */
static uint64_t count_whole_events(int file, uint64_t offset, uint64_t size) {
  g_autofree uint8_t *bytes = g_malloc(size);
  const ssize_t length = pread(file, bytes, size, (off_t)offset);
  uint64_t n_events = 0;
  for (ssize_t at = sizeof(Header); at + 1 < length && bytes[at] >= TIMESTAMP;) {
    const uint8_t kind = bytes[at];
    if (kind != TIMESTAMP && bytes[at + 1] == LONG_RECORD)
      break;
    at += kind == TIMESTAMP ? 1 + (ssize_t)sizeof(uint64_t) : 2 + bytes[at + 1];
    n_events += kind > ATTRIBUTE_LIST && at <= length;
  }
  return n_events;
}

/* Goes back to the last chunk that has a header: a crash may leave a tail of zeros. */
static uint64_t count_events(int file, uint64_t size, uint64_t chunk_size, OtfFileState *state) {
  for (uint64_t chunk = (size - 1) / chunk_size + 1; chunk-- > 0; *state = OTF_FILE_CUT) {
    const uint64_t offset = chunk * chunk_size;
    Header header;
    if (pread(file, &header, sizeof header, (off_t)offset) != sizeof header ||
        header.kind != CHUNK_HEADER)
      continue;
    if (*state == OTF_FILE_WHOLE)
      return in_host_order(&header, header.last_event);
    return in_host_order(&header, header.first_event) - 1 +
           count_whole_events(file, offset, MIN(chunk_size, size - offset));
  }
  return 0;
}

/* A `chunk_size` of 0 is for definitions, whose chunks do not count their records. */
static OtfFileCheck check(const char *path, uint64_t chunk_size) {
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  uint64_t size = 0;
  OtfFileCheck found = {check_trailer(file, &size), 0};
  if (found.state != OTF_FILE_MISSING && chunk_size > 0) {
    const uint64_t n_events = count_events(file, size, chunk_size, &found.state);
    found.most_records = MIN(n_events, size);
  } else if (found.state == OTF_FILE_WHOLE) {
    found.most_records = size - sizeof(Header) - TRAILER_SIZE;
  }
  if (file >= 0)
    close(file);
  return found;
}

OtfFileCheck otf_check_global_definitions(const char *path) {
  return check(path, 0);
}

/* Takes up to 8 bytes; those past the end are zeros. */
static uint64_t take_number(const uint8_t **next, const uint8_t *end, size_t n_bytes,
                            bool is_little_endian) {
  uint64_t number = 0;
  for (size_t i = 0; i < MIN(n_bytes, sizeof number); i++) {
    const uint64_t byte = *next < end ? *(*next)++ : 0;
    number = is_little_endian ? number | byte << 8 * i : number << 8 | byte;
  }
  return number;
}

/* A table is its kind of id, a count of bytes, and in those the number of its entries. */
static bool are_mappings_sound(const uint8_t *next, const uint8_t *end) {
  const bool is_little = next[offsetof(Header, byte_order)] == LITTLE_ENDIAN_MARK;
  while (next < end && *next != END_OF_FILE) {
    if (*next == END_OF_CHUNK || *next == CHUNK_HEADER) {
      next += *next == END_OF_CHUNK ? 1 : MIN((ptrdiff_t)sizeof(Header), end - next);
      continue;
    }
    const uint8_t kind = *next++;
    uint64_t length = take_number(&next, end, 1, is_little);
    if (length == LONG_RECORD)
      length = take_number(&next, end, sizeof length, is_little);
    if (length > (uint64_t)(end - next))
      return false;
    const uint8_t *field = next + 1;
    next += length;
    const uint64_t n_bytes = take_number(&field, next, 1, is_little);
    if (kind == MAPPING_TABLE &&
        (n_bytes > sizeof(uint64_t) || take_number(&field, next, n_bytes, is_little) > length))
      return false;
  }
  return true;
}

OtfFileCheck otf_check_local_definitions(const char *path) {
  const OtfFileCheck found = check(path, 0);
  g_autofree char *bytes = NULL;
  gsize size = 0;
  const bool is_sound = found.most_records == 0 ||
                        (g_file_get_contents(path, &bytes, &size, NULL) && size > sizeof(Header) &&
                         are_mappings_sound((uint8_t *)bytes, (uint8_t *)bytes + size));
  return is_sound ? found : (OtfFileCheck){OTF_FILE_CUT, 0};
}

OtfFileCheck otf_check_events(const char *path, uint64_t chunk_size) {
  return check(path, chunk_size);
}

bool otf_check_anchor(const char *head, size_t length) {
  size_t at = ANCHOR_TEXTS_OFFSET;
  for (int i = 0; i < N_ANCHOR_TEXTS && at < length; i++)
    at += strnlen(head + at, length - at) + 1;
  if (at > length)
    return false;
  const uint8_t *next = (const uint8_t *)head + at;
  const bool is_little = head[offsetof(Header, byte_order)] == LITTLE_ENDIAN_MARK;
  return head[ANCHOR_VERSION_OFFSET] == 1 /* which has no properties */ ||
         take_number(&next, next + (length - at), sizeof(uint32_t), is_little) < length;
}
