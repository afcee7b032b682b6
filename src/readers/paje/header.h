/* The %EventDef blocks, which say what each record's fields are. */
#pragma once

#include "tokens.h"

typedef enum {
  PAJE_PUSH_STATE,
  PAJE_POP_STATE,
  PAJE_SET_STATE,
  PAJE_RESET_STATE,
  PAJE_NEW_EVENT,
  PAJE_SET_VARIABLE,
  PAJE_ADD_VARIABLE,
  PAJE_SUB_VARIABLE,
  PAJE_START_LINK,
  PAJE_END_LINK,
  PAJE_CREATE_CONTAINER,
  PAJE_DESTROY_CONTAINER,
  PAJE_DEFINE_CONTAINER_TYPE,
  PAJE_DEFINE_STATE_TYPE,
  PAJE_DEFINE_EVENT_TYPE,
  PAJE_DEFINE_VARIABLE_TYPE,
  PAJE_DEFINE_LINK_TYPE,
  PAJE_DEFINE_VALUE,
  PAJE_TRACE_FILE,
  PAJE_N_KINDS,
} PajeKind;

typedef enum {
  PAJE_TIME,
  PAJE_TYPE,
  PAJE_CONTAINER,
  PAJE_VALUE,
  PAJE_NAME,
  PAJE_ALIAS,
  PAJE_COLOR,
  PAJE_KEY,
  PAJE_ENDPOINT, /* StartContainer or EndContainer */
  PAJE_START_TYPE,
  PAJE_END_TYPE,
  PAJE_FILENAME,
  PAJE_SIZE, /* the user fields of a link that say its size and tag */
  PAJE_TAG,
  PAJE_N_FIELDS,
} PajeField;

typedef struct {
  LvId name;
  uint8_t token;
} PajeUserField;

/* Never changes once it is in the header's list. Tokens count from the id, so 0 means absent. */
typedef struct {
  LvId id; /* a string */
  PajeKind kind;
  uint8_t tokens[PAJE_N_FIELDS];
  uint32_t n_tokens;
  uint32_t n_required; /* tokens that a record needs to be used at all */
  uint32_t n_user_fields;
  PajeUserField user_fields[];
} PajeDefinition;

typedef struct PajeHeader PajeHeader;

/* An included file's header starts as a copy of `inherited`, which may be NULL. */
PajeHeader *paje_header_new(const PajeHeader *inherited);
void paje_header_free(PajeHeader *header);

/* In file order; a later definition of an id replaces an earlier one. */
const PajeDefinition *const *paje_header_definitions(const PajeHeader *header, size_t *count);

/* Reads a line that begins with '%'. */
void paje_header_read_line(PajeHeader *header, PajeLine *line, LvBuilder *builder,
                           LvWriter *writer);

/* Completes a block that lacks its %EndEventDef. */
void paje_header_close_block(PajeHeader *header, LvWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PajeHeader, paje_header_free)
