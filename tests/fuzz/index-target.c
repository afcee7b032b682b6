/* Random bytes never have an index's checksums, so the input describes changes to a sound one:
 *
 *   a line of text   if not empty, its list of sources, with each | for a line end
 *   a byte           how many extents follow, as raw bytes, to add to its directory
 *   the rest         damage after the checksums are made: three bytes for a place and a change
 *
 * Whatever comes of it, the trace must give its true profile. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "analysis/tables/table-writers.h"
#include "exercise.h"
#include "readers/index-file.h"
#include "readers/load.h"
#include "target.h"
#include "workroom.h"

#define CUT_HERE 0

typedef struct {
  GBytes *bytes;
  LvIndexFile *description;
  uint64_t store_size;
  char *profile;
} SoundIndex;

static char *dup_profile(LvTrace *trace) {
  g_auto(LvScope) scope = lv_scope_whole(trace);
  const LvRequest request = {.trace = trace, .scope = &scope};
  g_autoptr(LvTable) table = lv_analysis_find("profile")->run(&request, NULL);
  GString *text = g_string_new(NULL);
  for (size_t row = 0; row < table->n_rows; row++)
    lv_table_append_json_members(table, row, text);
  return g_string_free(text, FALSE);
}

static void *make_sound_index(void *data) {
  SoundIndex *sound = data;
  const LvLoadOptions options = {.index_path = workroom_path("sound.index"), .needs_index = true};
  g_autoptr(LvTrace) trace = lv_load_trace(workroom_path("run.paje"), &options, NULL);
  g_autoptr(GFile) file = g_file_new_for_path(options.index_path);
  const int fd = open(options.index_path, O_RDONLY);
  *sound = (SoundIndex){g_file_load_bytes(file, NULL, NULL, NULL), lv_index_file_read(fd), 0,
                        dup_profile(trace)};
  close(fd);
  const GArray *extents = sound->description->extents;
  const LvExtent last = g_array_index(extents, LvExtent, extents->len - 1);
  sound->store_size = last.offset + last.size;
  return sound;
}

/* Returns how much of the input it took. */
static size_t describe_anew(int fd, const SoundIndex *sound, const uint8_t *input, size_t size) {
  const uint8_t *line_end = size > 0 ? memchr(input, '\n', size) : NULL;
  if (line_end == NULL || line_end == input + size - 1)
    return size;
  g_autofree char *list = g_strndup((const char *)input, line_end - input);
  const uint8_t *added = line_end + 2;
  const size_t n_added = MIN(line_end[1], (input + size - added) / sizeof(LvExtent));
  g_autoptr(GArray) extents = g_array_copy(sound->description->extents);
  g_array_append_vals(extents, added, n_added);
  LvIndexOrigin origin = sound->description->origin;
  g_assert_true(lv_index_file_finish(
      fd, sound->store_size, extents, &origin,
      *list != '\0' ? g_strdelimit(list, "|", '\n') : sound->description->source_list, NULL));
  return added + n_added * sizeof(LvExtent) - input;
}

static void damage(int fd, const uint8_t edit[3]) {
  /* From the end, where the parts that are parsed lie. */
  const off_t size = lseek(fd, 0, SEEK_END);
  const off_t place =
      size > 0 ? size - 1 - (edit[0] + 257 * edit[1] * (1 + edit[2] % 2)) % size : 0;
  if (edit[2] == CUT_HERE)
    g_assert_cmpint(ftruncate(fd, place), ==, 0);
  else
    g_assert_true(lv_file_write_at(fd, &edit[2], 1, place));
}

void fuzz_index(GBytes *input, GRand *random) {
  static SoundIndex made;
  static GOnce once = G_ONCE_INIT;
  const SoundIndex *sound = g_once(&once, make_sound_index, &made);

  gsize size = 0;
  const uint8_t *bytes = g_bytes_get_data(input, &size);
  const LvLoadOptions options = {.index_path = workroom_write("input.index", sound->bytes),
                                 .only_reads_index = true};
  const int fd = open(options.index_path, O_RDWR);
  for (size_t next = describe_anew(fd, sound, bytes, size); next + 3 <= size; next += 3)
    damage(fd, bytes + next);
  close(fd);

  g_autoptr(LvTrace) trace = lv_load_trace(workroom_path("run.paje"), &options, NULL);
  g_assert_nonnull(trace);
  g_autofree char *profile = dup_profile(trace);
  g_assert_cmpstr(profile, ==, sound->profile);
  exercise_trace(trace, random);
}
