/* Some crashes are the fault of a file and not of the program, and cannot be prevented: a foreign
 * library trusts what it reads, or a mapped file changes. A program that asks for it then ends with
 * one line that names the file, and status 1. Any other crash stays a crash. */
#pragma once

#include "basics.h"

/* Until this is called, the rest has no effect. `dup_printable` makes a sentence safe to show. */
void lv_last_words_init(const char *program, char *(*dup_printable)(const char *text));

typedef struct LvLastWords LvLastWords;

/* They are said if the calling thread crashes before it frees them. They do not nest. */
LvLastWords *lv_last_words_new_for_thread(const char *sentence);

/* They are said if any thread crashes after the file has changed, or become unreadable. `fd` stays
 * open until they are freed. */
LvLastWords *lv_last_words_new_for_file(const char *sentence, int fd);

void lv_last_words_free(LvLastWords *words);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvLastWords, lv_last_words_free)
