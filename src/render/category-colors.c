#include "render/category-colors.h"

#include "analysis/region-key.h"

#define MAX_TONES 12

/* Once a category's tones are taken, they come again lighter, then darker. */
#define N_ROUNDS 3

typedef struct {
  uint32_t rgb;
  const char *names; /* those it is reserved for, each between spaces */
} Tone;

/* Within a category, tones differ in lightness, which every kind of colour vision sees. Any of them
 * may fill the picture, so none is so dark or pale that black or white arrows vanish on it. */
static const Tone tones[LV_N_CATEGORIES][MAX_TONES] = {
    [LV_CATEGORY_USEFUL] = {{0x6ba3d6,
                             " main application computing compute running executing working "},
                            {0x4db6a0, NULL},
                            {0x4a7fc0, NULL},
                            {0x8fc4e6, NULL},
                            {0x8a90d8, NULL},
                            {0x35948c, NULL},
                            {0x84ccb8, NULL},
                            {0x5a8ea0, NULL},
                            {0x45b8d8, NULL},
                            {0x88a8b8, NULL},
                            {0x6c78b8, NULL},
                            {0x2f97cc, NULL}},
    [LV_CATEGORY_MPI_POINT_TO_POINT] = {{0xf2b134, " mpi_send "},
                                        {0xe2702a, " mpi_recv "},
                                        {0xe6c866, " mpi_isend "},
                                        {0xf0a888, " mpi_irecv "},
                                        {0xf09440, " mpi_waitall "},
                                        {0xc4561c, " mpi_wait "},
                                        {0xc4891c, " mpi_sendrecv "},
                                        {0xa06830, NULL},
                                        {0xd8b080, NULL}},
    [LV_CATEGORY_MPI_COLLECTIVE] = {{0xc8466a, " mpi_allreduce "},
                                    {0xa04070, " mpi_barrier "},
                                    {0xd98cb8, " mpi_bcast "},
                                    {0xee8585, " mpi_reduce "},
                                    {0xc84038, " mpi_alltoall "},
                                    {0xeeacbc, " mpi_allgather "},
                                    {0xbc64ac, " mpi_gather "},
                                    {0xa86870, NULL}},
    [LV_CATEGORY_MPI_OTHER] = {{0xb8977e, " mpi_init mpi_init_thread "},
                               {0x886a58, " mpi_finalize "},
                               {0xd0b8a0, NULL},
                               {0xa4844c, NULL}},
    [LV_CATEGORY_OPENMP] = {{0xa070c0, NULL}, {0x8458b0, NULL}, {0xc4a4dc, NULL}, {0x90789c, NULL}},
    [LV_CATEGORY_IO] = {{0xc9bd3c, NULL}, {0x8c8424, NULL}, {0xccc87c, NULL}, {0xa8a060, NULL}},
    [LV_CATEGORY_ACCELERATOR] = {{0x6aaa4a, NULL},
                                 {0x488440, NULL},
                                 {0xa0cc80, NULL},
                                 {0x749470, NULL}},
    [LV_CATEGORY_RUNTIME] = {{0xd9a066, NULL},
                             {0xa8807c, NULL},
                             {0xe0c098, NULL},
                             {0x8c6878, NULL},
                             {0xcfaab8, NULL},
                             {0xa86c3c, NULL}},
    [LV_CATEGORY_IDLE] = {{0xd0d3d8, " idle "}, {0xb4b9c1, " sleeping "}, {0x989ea8, NULL}},
    [LV_CATEGORY_OVERHEAD] = {{0x6e737b, NULL}, {0x8a8478, NULL}},
};

char *lv_category_colors_dup_key(const char *name) {
  char *key = lv_region_dup_key(name);
  for (char *c = key; *c != '\0'; c++)
    *c = (char)(g_ascii_isupper(*c) ? *c - 'A' + 'a' : *c);
  return key;
}

static unsigned count_tones(LvCategory category) {
  unsigned count = MAX_TONES;
  while (count > 1 && tones[category][count - 1].rgb == 0)
    count--;
  return count;
}

static bool has_word(const char *words, const char *word) {
  for (const char *found = strstr(words + 1, word); found && *found;
       found = strstr(found + 1, word))
    if (found[-1] == ' ' && found[strlen(word)] == ' ')
      return true;
  return false;
}

static int find_reserved(LvCategory category, const char *key) {
  /* Reserved tones come first. */
  for (int i = 0; i < MAX_TONES && tones[category][i].names; i++)
    if (has_word(tones[category][i].names, key))
      return i;
  return -1;
}

bool lv_category_colors_has_free(const LvCategoryColors *colors, LvCategory category) {
  return colors->taken[category] != ((uint64_t)1 << N_ROUNDS * count_tones(category)) - 1;
}

bool lv_category_colors_is_reserved(LvCategory category, const char *key) {
  return find_reserved(category, key) >= 0;
}

static unsigned take_slot(uint64_t *taken, unsigned wanted, unsigned n_tones) {
  for (unsigned i = 0; i < N_ROUNDS * n_tones; i++) {
    const unsigned slot = i / n_tones * n_tones + (wanted + i) % n_tones;
    if ((*taken >> slot & 1) == 0) {
      *taken |= (uint64_t)1 << slot;
      return slot;
    }
  }
  return wanted;
}

/* Idle time recedes into the background of either theme. */
static LvColor in_theme(LvColor color, LvCategory category, LvTheme theme) {
  if (category == LV_CATEGORY_IDLE && theme == LV_THEME_DARK)
    return lv_color_mix(color ^ 0xffffff, LV_RGB(0xa0a8b4), 0.2);
  return color;
}

LvColor lv_category_colors_pick(LvCategoryColors *colors, LvCategory category, const char *key,
                                LvTheme theme) {
  const unsigned n_tones = count_tones(category);
  const int reserved = find_reserved(category, key);
  const unsigned wanted = reserved >= 0 ? (unsigned)reserved : g_str_hash(key) % n_tones;
  const unsigned slot = lv_category_colors_has_free(colors, category)
                            ? take_slot(&colors->taken[category], wanted, n_tones)
                            : wanted;

  LvColor color = LV_RGB(tones[category][slot % n_tones].rgb);
  if (slot >= n_tones)
    color = lv_color_mix(color, slot < 2 * n_tones ? LV_RGB(0xffffff) : LV_RGB(0), 0.2);
  return in_theme(color, category, theme);
}

LvColor lv_category_colors_main(LvCategory category, LvTheme theme) {
  /* The first tone of point-to-point calls is too near those of I/O and runtimes. */
  const unsigned tone = category == LV_CATEGORY_MPI_POINT_TO_POINT;
  return in_theme(LV_RGB(tones[category][tone].rgb), category, theme);
}
