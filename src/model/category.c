#include "category.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Patterns are in lower case and separated by '|'; a '*' at the end matches any rest. The first
 * category with a match wins. They are tried on the name without a profiling prefix (PMPI_). */
static const struct {
  LvCategory category;
  const char *patterns;
} RULES[] = {
    {LV_CATEGORY_IO, "mpi_file_*|h5*|nc_*|ncmpi_*|stdio_*|i/o|open|open64|openat|creat|close|read|"
                     "write|pread|pwrite|pread64|pwrite64|readv|writev|preadv|pwritev|lseek|"
                     "lseek64|fsync|fdatasync|fopen|fopen64|fclose|fread|fwrite|fflush|fseek|"
                     "open()|close()|read()|write()|fopen()|fclose()|fread()|fwrite()"},
    {LV_CATEGORY_MPI_OTHER, "mpi_alloc_mem|mpi_test_cancelled|mpi_reduce_local"},
    {LV_CATEGORY_MPI_COLLECTIVE,
     "mpi_barrier|mpi_bcast|mpi_reduce*|mpi_all*|mpi_gather*|mpi_scatter*|mpi_scan|mpi_exscan|"
     "mpi_neighbor_*|mpi_ibarrier|mpi_ibcast|mpi_ireduce*|mpi_iall*|mpi_igather*|mpi_iscatter*|"
     "mpi_iscan|mpi_iexscan|mpi_ineighbor_*|group communication"},
    {LV_CATEGORY_MPI_POINT_TO_POINT,
     "mpi_send*|mpi_ssend*|mpi_bsend*|mpi_rsend*|mpi_isend*|mpi_issend|mpi_ibsend|mpi_irsend|"
     "mpi_recv*|mpi_irecv|mpi_mrecv|mpi_imrecv|mpi_wait*|mpi_test*|mpi_probe|mpi_iprobe|mpi_mprobe|"
     "mpi_improbe|mpi_start*|waiting a message|blocking send|immediate send|immediate receive|"
     "wait/waitall|test/probe|send receive"},
    {LV_CATEGORY_MPI_OTHER, "mpi_*"},
    {LV_CATEGORY_OPENMP,
     "!$omp barrier*|!$omp implicit barrier*|!$omp ibarrier*|!$omp taskwait*|"
     "!$omp wait_barrier*|!$omp create task*|!$omp flush*|omp_*|gomp_*|__kmp*|openmp barrier*|"
     "openmp implicit barrier*|openmp acquire mutex|scheduling and fork/join"},
    {LV_CATEGORY_ACCELERATOR,
     "cuda*|cumem*|culaunch*|cuctx*|custream*|cuevent*|cumodule*|cudevice*|"
     "cuinit|hipmalloc*|hipfree*|hipmem*|hiplaunch*|hipdevice*|hipstream*|"
     "hipevent*|hipget*|hipset*|clenqueue*|clcreate*|clrelease*|clfinish|"
     "clwait*|acc_*|memory transfer"},
    {LV_CATEGORY_OVERHEAD, "trace buffer flush|measurement off|tracing disabled|flushing traces|"
                           "eztrace *|buffer flush"},
    {LV_CATEGORY_IDLE,
     "idle*|compute idle|sleep|sleeping|suspend|not created|nothing|paused|dead|blocked*|waiting*"},
    {LV_CATEGORY_RUNTIME,
     "pthread_*|sem_wait|sem_post|synchronization|overhead|scheduling|progressing|callback|"
     "initializing|deinitializing|fetchinginput|pushingoutput|building task|submitting task|"
     "submittings task|throttling task submission|unpartitioning"},
};

static const struct {
  const char *id;
  const char *label;
} NAMES[LV_N_CATEGORIES] = {
    [LV_CATEGORY_USEFUL] = {"useful", N_("Useful work")},
    [LV_CATEGORY_MPI_POINT_TO_POINT] = {"mpi_point_to_point", N_("MPI point-to-point")},
    [LV_CATEGORY_MPI_COLLECTIVE] = {"mpi_collective", N_("MPI collective")},
    [LV_CATEGORY_MPI_OTHER] = {"mpi_other", N_("Other MPI")},
    [LV_CATEGORY_OPENMP] = {"openmp", N_("OpenMP runtime")},
    [LV_CATEGORY_IO] = {"io", N_("I/O")},
    [LV_CATEGORY_ACCELERATOR] = {"accelerator", N_("Accelerator runtime")},
    [LV_CATEGORY_RUNTIME] = {"runtime", N_("Task or thread runtime")},
    [LV_CATEGORY_IDLE] = {"idle", N_("Idle")},
    [LV_CATEGORY_OVERHEAD] = {"overhead", N_("Tracer overhead")},
};

/* Longer than any pattern. */
#define LONGEST_NAME 40

typedef struct {
  const char *text;
  size_t length;
  bool is_prefix;
  LvCategory category;
} Pattern;

/* The patterns by their first byte, since a trace may have a million names. */
static void *index_patterns(void *data) {
  static GArray *by_first_byte[256];
  for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
    for (const char *text = RULES[i].patterns; *text; text += *text == '|') {
      const size_t length = strcspn(text, "|");
      const bool is_prefix = text[length - 1] == '*';
      const Pattern pattern = {text, length - is_prefix, is_prefix, RULES[i].category};
      GArray **patterns = &by_first_byte[(uint8_t)*text];
      if (!*patterns)
        *patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
      g_array_append_val(*patterns, pattern);
      text += length;
    }
  }
  return by_first_byte;
}

LvCategory lv_category_of_name(const char *name) {
  static GOnce once = G_ONCE_INIT;
  GArray *const *by_first_byte = g_once(&once, index_patterns, NULL);
  if (g_ascii_strncasecmp(name, "pmpi_", strlen("pmpi_")) == 0)
    name++;
  char lower[LONGEST_NAME] = {0};
  size_t length = 0;
  for (; length < sizeof lower && name[length]; length++)
    lower[length] = g_ascii_tolower(name[length]);
  /* Fortran's bindings end in an underscore. */
  if (length > 1 && lower[length - 1] == '_')
    length--;

  const GArray *patterns = by_first_byte[(uint8_t)lower[0]];
  for (guint i = 0; patterns && i < patterns->len; i++) {
    const Pattern *pattern = &g_array_index(patterns, Pattern, i);
    if ((pattern->is_prefix ? length >= pattern->length : length == pattern->length) &&
        lower[1] == pattern->text[1] && memcmp(lower, pattern->text, pattern->length) == 0)
      return pattern->category;
  }
  return LV_CATEGORY_USEFUL;
}

const char *lv_category_id(LvCategory category) {
  return NAMES[category].id;
}

const char *lv_category_label(LvCategory category) {
  return _(NAMES[category].label);
}
