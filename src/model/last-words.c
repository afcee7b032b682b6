#include "last-words.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct LvLastWords {
  char *line;
  int fd; /* -1 for a thread's */
  struct stat status;
};

static const int CRASHES[] = {SIGABRT, SIGBUS, SIGFPE, SIGSEGV};

static const char *speaker;
static char *(*dup_safe)(const char *text);
static struct sigaction earlier[NSIG];

static _Thread_local const LvLastWords *of_thread;
static GSList *of_files;
static int lock; /* a bit lock, which a signal handler may take */

static bool has_changed(const LvLastWords *words) {
  struct stat now;
  return fstat(words->fd, &now) != 0 || now.st_size != words->status.st_size ||
         memcmp(&now.st_mtim, &words->status.st_mtim, sizeof now.st_mtim) != 0;
}

/* The lock is kept, so that of several threads only one speaks. */
static void on_crash(int number) {
  g_bit_lock(&lock, 0);
  const LvLastWords *words = of_thread;
  for (const GSList *file = of_files; file && !words; file = file->next)
    words = has_changed(file->data) ? file->data : NULL;
  if (words && write(STDERR_FILENO, words->line, strlen(words->line)) > 0)
    _exit(EXIT_FAILURE);
  g_bit_unlock(&lock, 0);
  sigaction(number, &earlier[number], NULL);
  /* A faulting instruction runs again, but a signal from outside must be repeated. */
  if (earlier[number].sa_handler == SIG_DFL)
    raise(number);
}

void lv_last_words_init(const char *program, char *(*dup_printable)(const char *text)) {
  speaker = program;
  dup_safe = dup_printable;
  for (size_t i = 0; i < G_N_ELEMENTS(CRASHES); i++)
    sigaction(CRASHES[i], &(struct sigaction){.sa_handler = on_crash}, &earlier[CRASHES[i]]);
}

static LvLastWords *new_words(const char *sentence, int fd) {
  g_autofree char *safe = dup_safe ? dup_safe(sentence) : NULL;
  const LvLastWords words = {.line = safe ? g_strdup_printf("%s: %s\n", speaker, safe) : NULL,
                             .fd = fd};
  return g_memdup2(&words, sizeof words);
}

LvLastWords *lv_last_words_new_for_thread(const char *sentence) {
  LvLastWords *words = new_words(sentence, -1);
  of_thread = words;
  return words;
}

LvLastWords *lv_last_words_new_for_file(const char *sentence, int fd) {
  LvLastWords *words = new_words(sentence, fd);
  fstat(fd, &words->status);
  GSList *link = g_slist_prepend(NULL, words);
  g_bit_lock(&lock, 0);
  of_files = g_slist_concat(link, of_files);
  g_bit_unlock(&lock, 0);
  return words;
}

void lv_last_words_free(LvLastWords *words) {
  if (words == of_thread)
    of_thread = NULL;
  g_bit_lock(&lock, 0);
  GSList *link = g_slist_find(of_files, words);
  of_files = g_slist_remove_link(of_files, link);
  g_bit_unlock(&lock, 0);
  g_slist_free(link); /* not under the lock, since a damaged heap aborts here */
  g_free(words->line);
  g_free(words);
}
