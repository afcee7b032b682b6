/* What the trace's names and aliases stand for, as far as it has been applied. Both are strings'
 * ids. An alias hides a name, and of two alike the later one counts. */
#pragma once

#include "model/hash.h"
#include "readers/reader.h"

/* Ids plus one, so that zeroed memory means none. */
typedef struct {
  LvId type;
  LvId container;
  LvId value_type; /* of the value that was bound or looked up last */
  LvId value;
  bool is_type_alias;
  bool is_container_alias;
  bool is_value_alias;
  bool has_other_values; /* of other types */
} PajeMeaning;

typedef struct {
  LvKind kind;
  LvId name;
  LvId parent;
  LvId ends[2]; /* links: the types of the containers at the start and the end */
} PajeType;

typedef struct {
  LvId name;
  LvId type;
  LvId latest_type; /* of the latest look-up of a track */
  bool is_destroyed;
  LvTrackWriter *latest_track;
  LvTrackWriter *call_track; /* the state track written last, to which link ends are tied */
} PajeContainer;

/* What a link's label says. */
typedef struct {
  LvLinkClass link_class;
  int64_t size;
  int64_t tag;
} PajeLabel;

typedef struct {
  LvBuilder *builder;
  LvWriter *writer;
  LvId zero;            /* the string "0" */
  GArray *meanings;     /* of PajeMeaning, by string */
  GArray *types;        /* of PajeType */
  GArray *containers;   /* of PajeContainer */
  GArray *labels;       /* of PajeLabel, by value; as far as the last link value */
  GHashTable *values;   /* by type and string; those that their meaning has no room for */
  GHashTable *tracks;   /* by container and type */
  int64_t n_open_links; /* starts less ends */
  LvWordCache recent_tracks;
} PajeNames;

PajeNames *paje_names_new(LvBuilder *builder);
void paje_names_free(PajeNames *names);

/* `alias` may be LV_NONE; then the name is the alias. */
LvId paje_names_add_type(PajeNames *names, const PajeType *type, LvId alias, LvColor color);
LvId paje_names_add_value(PajeNames *names, LvId type, LvId name, LvId alias, LvColor color);
LvId paje_names_add_container(PajeNames *names, LvId parent, LvId type, LvId name, LvId alias,
                              LvTime start, LvId attributes);

/* Makes `string` stand for `container` from now on. */
void paje_names_bind_container(PajeNames *names, LvId string, LvId container);

/* Warns unless the container has the type that the type tree wants. */
void paje_names_check_container(PajeNames *names, LvId container, LvId wanted_type);

LvId paje_names_find_value(PajeNames *names, LvId type, LvId string);
LvTrackWriter *paje_names_find_track(PajeNames *names, LvId container, LvId type);

static inline const PajeType *paje_names_type_at(const PajeNames *names, LvId type) {
  return &g_array_index(names->types, PajeType, type);
}

static inline PajeContainer *paje_names_container_at(const PajeNames *names, LvId container) {
  return &g_array_index(names->containers, PajeContainer, container);
}

static inline PajeMeaning *paje_names_meaning(PajeNames *names, LvId string) {
  if (G_UNLIKELY(string >= names->meanings->len))
    g_array_set_size(names->meanings, string + 1);
  return &g_array_index(names->meanings, PajeMeaning, string);
}

/* LV_NONE if unknown. */
static inline LvId paje_names_type(PajeNames *names, LvId string) {
  return paje_names_meaning(names, string)->type - 1;
}

/* LV_NONE if unknown. SimGrid of 2010 gives a container the root's alias, so there the type that
 * is wanted decides. */
static inline LvId paje_names_container(PajeNames *names, LvId string, LvId wanted_type) {
  if (wanted_type == LV_ROOT && string == names->zero)
    return LV_ROOT;
  return paje_names_meaning(names, string)->container - 1;
}

/* A value that was never declared is its own name. */
static inline LvId paje_names_value(PajeNames *names, LvId type, LvId string) {
  const PajeMeaning *meaning = paje_names_meaning(names, string);
  return G_LIKELY(meaning->value_type == type + 1) ? meaning->value - 1
                                                   : paje_names_find_value(names, type, string);
}

static inline LvTrackWriter *paje_names_track(PajeNames *names, LvId container, LvId type) {
  const PajeContainer *known = paje_names_container_at(names, container);
  return G_LIKELY(known->latest_type == type) ? known->latest_track
                                              : paje_names_find_track(names, container, type);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PajeNames, paje_names_free)
