#include "chunks.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  END_OF_BUFFER = 1,
  END_OF_FILE = 2,
  CHUNK_HEADER = 3,
  TIMESTAMP = 5,
  ATTRIBUTE_LIST = 6,
};

#define LITTLE_ENDIAN_MARK 0x42
#define LONG_RECORD 0xff
#define TRAILER_SIZE 2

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

OtfFileCheck otf_check_definitions(const char *path) {
  return check(path, 0);
}

OtfFileCheck otf_check_events(const char *path, uint64_t chunk_size) {
  return check(path, chunk_size);
}
