#include "scratch.h"

#include <sys/mman.h>

#include "scratch-room.h"

#define HUGE_PAGE ((uintptr_t)2 << 20)
/* Below this, an array always stays in private memory. */
#define LEAST_IN_FILE 4096
/* Small arrays share a file, since a process may have only so many mappings. */
#define SHARED_FILE_SIZE ((uint64_t)16 << 20)
#define MOST_IN_SHARED_FILE (SHARED_FILE_SIZE / 16)

/* Counted by its arrays. */
typedef struct {
  char *base;
  uint64_t size;
  uint64_t used;
} File;

/* It lies before each array. */
typedef struct {
  File *file;    /* NULL in private memory */
  uint64_t size; /* with the header */
} Header;

static Header *header_of(const void *array) {
  return (Header *)array - 1;
}

/* These arrays are large and read all over, so small pages cost many faults and TLB misses. */
static void ask_for_huge_pages(char *array, uint64_t size) {
  const uintptr_t lead = -(uintptr_t)array % HUGE_PAGE;
  if (size >= lead + HUGE_PAGE)
    madvise(array + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static void unmap_file(void *data) {
  const File *file = data;
  munmap(file->base, file->size);
}

static void unref_file(File *file) {
  g_atomic_rc_box_release_full(file, unmap_file);
}

static File *new_file(uint64_t size) {
  File file = {lv_scratch_map_file(NULL, size), size, 0};
  return file.base ? g_atomic_rc_box_dup(sizeof file, &file) : NULL;
}

static Header *take_from(File *file, uint64_t size) {
  if (!file)
    return NULL;
  Header *header = (Header *)(file->base + file->used);
  file->used += size;
  *header = (Header){g_atomic_rc_box_acquire(file), size};
  return header;
}

static Header *alloc_in_file(uint64_t size) {
  if (size > MOST_IN_SHARED_FILE) {
    File *own = new_file(size);
    Header *header = take_from(own, size);
    g_clear_pointer(&own, unref_file);
    return header;
  }
  static GMutex lock;
  static File *shared;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  if (shared && shared->used + size > shared->size)
    g_clear_pointer(&shared, unref_file);
  if (!shared)
    shared = new_file(SHARED_FILE_SIZE);
  return take_from(shared, size);
}

static Header *alloc_privately(uint64_t size, bool insists) {
  if (!lv_scratch_claim(size, insists))
    return NULL;
  Header *header = g_try_malloc0(size);
  if (!header) {
    lv_scratch_release(size);
    return NULL;
  }
  header->size = size;
  return header;
}

static uint64_t with_header(uint64_t size) {
  return (size / sizeof(Header) + 2) * sizeof(Header);
}

void *lv_scratch_alloc(uint64_t size) {
  size = with_header(size);
  Header *header = alloc_privately(size, size < LEAST_IN_FILE);
  /* Another thread may take the memory that was spare a moment ago. */
  for (int round = 0; round < 2 && !header; round++)
    header = alloc_in_file(size) ?: alloc_privately(size, true);
  if (!header)
    lv_scratch_give_up(size);
  ask_for_huge_pages((char *)header, size);
  return header + 1;
}

void lv_scratch_free(const void *array) {
  if (!array)
    return;
  Header *header = header_of(array);
  if (header->file) {
    unref_file(header->file);
    return;
  }
  lv_scratch_release(header->size);
  g_free(header);
}

/* realloc moves a large array without copying it. */
static bool grow_privately(LvScratchList *list, uint64_t size) {
  Header *old = header_of(list->items);
  const uint64_t added = size - old->size;
  if (old->file || !lv_scratch_claim(added, size < LEAST_IN_FILE))
    return false;
  Header *header = g_try_realloc(old, size);
  if (!header) {
    lv_scratch_release(added);
    return false;
  }
  header->size = size;
  list->items = header + 1;
  return true;
}

void *lv_scratch_list_extend(LvScratchList *list, size_t item_size, uint64_t n_more) {
  const uint64_t used = list->n_items * item_size;
  list->n_items += n_more;
  const uint64_t needed = list->n_items * item_size;
  if (!list->items) {
    list->items = lv_scratch_alloc(needed);
  } else if (sizeof(Header) + needed > header_of(list->items)->size) {
    const uint64_t size = MAX(needed, 2 * used);
    if (!grow_privately(list, with_header(size))) {
      lv_autoscratch void *old = list->items;
      list->items = memcpy(lv_scratch_alloc(size), old, used);
    }
  }
  return (char *)list->items + used;
}

void lv_scratch_list_clear(LvScratchList *list) {
  lv_scratch_free(list->items);
  *list = (LvScratchList){0};
}
