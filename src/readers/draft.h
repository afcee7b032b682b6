/* A large private file that gets its name only once it is whole and on the disk. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct LvDraft LvDraft;

/* An empty file on the way to `folder`. Sets errno on failure. */
LvDraft *lv_draft_new(const char *folder);

/* Unless it was published, the file goes with its last descriptor or mapping. */
void lv_draft_free(LvDraft *draft);

int lv_draft_fd(const LvDraft *draft);

/* A new descriptor that does not count as a writer, as a lease demands; or -1. */
int lv_draft_open_to_read(const LvDraft *draft);

/* Takes the place of whatever is at `path`, in the draft's folder. Sets errno on failure. */
bool lv_draft_publish(LvDraft *draft, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvDraft, lv_draft_free)
