#include "render/category-colors.h"

#define MAX_TONES 12

/* Once a category's tones are taken, they come again lighter, then darker. */
#define N_ROUNDS 3

typedef struct {
  uint32_t rgb;
  const char *names; /* those it is reserved for, each between spaces */
} Tone;

/* Within a category, tones differ in lightness, which every kind of colour vision sees. */
static const Tone tones[LV_N_CATEGORIES][MAX_TONES] = {
    [LV_CATEGORY_USEFUL] = {{0x6ba3d6, " computing compute running executing working "},
                            {0x4db6a0, NULL},
                            {0x2f6399, NULL},
                            {0xa9d3ee, NULL},
                            {0x8286cc, NULL},
                            {0x24807a, NULL},
                            {0xa3dbcb, NULL},
                            {0x4a4f9e, NULL},
                            {0x3fb4d8, NULL},
                            {0xbfc1ec, NULL},
                            {0x1c4a66, NULL},
                            {0x2d87c4, NULL}},
    [LV_CATEGORY_MPI_POINT_TO_POINT] = {{0xf2b134, " mpi_send "},
                                        {0xe2702a, " mpi_recv "},
                                        {0xf7d77e, " mpi_isend "},
                                        {0xf5b592, " mpi_irecv "},
                                        {0xf09440, " mpi_waitall "},
                                        {0xb84a12, " mpi_wait "},
                                        {0xc4891c, " mpi_sendrecv "},
                                        {0x8c4a14, NULL},
                                        {0xfbe3b8, NULL}},
    [LV_CATEGORY_MPI_COLLECTIVE] = {{0xc8466a, " mpi_allreduce "},
                                    {0x822552, " mpi_barrier "},
                                    {0xd98cb8, " mpi_bcast "},
                                    {0xee8585, " mpi_reduce "},
                                    {0xa82a2e, " mpi_alltoall "},
                                    {0xf4c0cc, " mpi_allgather "},
                                    {0xb0559b, " mpi_gather "},
                                    {0x5e1f30, NULL}},
    [LV_CATEGORY_MPI_OTHER] = {{0xb8977e, " mpi_init mpi_init_thread "},
                               {0x7d6050, " mpi_finalize "},
                               {0xdcc6b0, NULL},
                               {0x9c7a4a, NULL}},
    [LV_CATEGORY_OPENMP] = {{0xa070c0, NULL}, {0x6e4090, NULL}, {0xd2b4e4, NULL}, {0x4a2a66, NULL}},
    [LV_CATEGORY_IO] = {{0xc9bd3c, NULL}, {0x8c8424, NULL}, {0xe8e28c, NULL}, {0x5e5a1c, NULL}},
    [LV_CATEGORY_ACCELERATOR] = {{0x6aaa4a, NULL},
                                 {0x3a7434, NULL},
                                 {0xb0d690, NULL},
                                 {0x244d26, NULL}},
    [LV_CATEGORY_RUNTIME] = {{0xd9a066, NULL},
                             {0xa8807c, NULL},
                             {0xecd0a8, NULL},
                             {0x7c5a68, NULL},
                             {0xcfaab8, NULL},
                             {0xa86c3c, NULL}},
    [LV_CATEGORY_IDLE] = {{0xd0d3d8, " idle "}, {0xb4b9c1, " sleeping "}, {0x989ea8, NULL}},
    [LV_CATEGORY_OVERHEAD] = {{0x6e737b, NULL}, {0x50545a, NULL}},
};

char *lv_category_colors_dup_key(const char *name) {
  return g_ascii_strdown(g_ascii_strncasecmp(name, "PMPI_", 5) == 0 ? name + 1 : name, -1);
}

static unsigned count_tones(LvCategory category) {
  unsigned count = 1;
  while (count < MAX_TONES && tones[category][count].rgb != 0)
    count++;
  return count;
}

static int find_reserved(LvCategory category, const char *key) {
  g_autofree char *word = g_strconcat(" ", key, " ", NULL);
  for (int i = 0; i < MAX_TONES; i++)
    if (tones[category][i].names && strstr(tones[category][i].names, word))
      return i;
  return -1;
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
  const unsigned slot = take_slot(&colors->taken[category], wanted, n_tones);

  LvColor color = LV_RGB(tones[category][slot % n_tones].rgb);
  if (slot >= n_tones)
    color = lv_color_mix(color, slot < 2 * n_tones ? LV_RGB(0xffffff) : LV_RGB(0), 0.28);
  return in_theme(color, category, theme);
}

LvColor lv_category_colors_main(LvCategory category, LvTheme theme) {
  /* The first tone of point-to-point calls is too near those of I/O and runtimes. */
  const unsigned tone = category == LV_CATEGORY_MPI_POINT_TO_POINT;
  return in_theme(LV_RGB(tones[category][tone].rgb), category, theme);
}
