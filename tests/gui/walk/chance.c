#include "chance.h"

static GRand *source;

void chance_seed(guint32 seed) {
  source = g_rand_new_with_seed(seed);
}

int chance_below(gint64 n) {
  return g_rand_int_range(source, 0, (gint32)CLAMP(n, 1, G_MAXINT32));
}

bool chance_one_in(int n) {
  return chance_below(n) == 0;
}

void tell(const char *kind, const char *what) {
  g_autofree char *line = g_strescape(what, NULL);
  g_print("%s\t%s\n", kind, line);
}
