#include "header.h"

#include <glib/gi18n-lib.h>

#define BIT(field) (1U << (field))
#define ENTITY (BIT(PAJE_TIME) | BIT(PAJE_TYPE) | BIT(PAJE_CONTAINER))
#define WITH_VALUE (ENTITY | BIT(PAJE_VALUE))
#define LINK (WITH_VALUE | BIT(PAJE_KEY) | BIT(PAJE_ENDPOINT))
#define LINK_EXTRAS (BIT(PAJE_SIZE) | BIT(PAJE_TAG))
#define DEFINITION (BIT(PAJE_NAME) | BIT(PAJE_TYPE))
#define LOOKS (BIT(PAJE_ALIAS) | BIT(PAJE_COLOR))

static const struct {
  const char *name;
  unsigned required;
  unsigned optional;
} KINDS[PAJE_N_KINDS] = {
    [PAJE_PUSH_STATE] = {"PajePushState", WITH_VALUE, 0},
    [PAJE_POP_STATE] = {"PajePopState", ENTITY, 0},
    [PAJE_SET_STATE] = {"PajeSetState", WITH_VALUE, 0},
    [PAJE_RESET_STATE] = {"PajeResetState", ENTITY, 0},
    [PAJE_NEW_EVENT] = {"PajeNewEvent", WITH_VALUE, 0},
    [PAJE_SET_VARIABLE] = {"PajeSetVariable", WITH_VALUE, 0},
    [PAJE_ADD_VARIABLE] = {"PajeAddVariable", WITH_VALUE, 0},
    [PAJE_SUB_VARIABLE] = {"PajeSubVariable", WITH_VALUE, 0},
    [PAJE_START_LINK] = {"PajeStartLink", LINK, LINK_EXTRAS},
    [PAJE_END_LINK] = {"PajeEndLink", LINK, LINK_EXTRAS},
    [PAJE_CREATE_CONTAINER] = {"PajeCreateContainer", ENTITY | BIT(PAJE_NAME),
                               BIT(PAJE_ALIAS) | BIT(PAJE_FILENAME)},
    [PAJE_DESTROY_CONTAINER] = {"PajeDestroyContainer", BIT(PAJE_TIME) | BIT(PAJE_NAME),
                                BIT(PAJE_TYPE)},
    [PAJE_DEFINE_CONTAINER_TYPE] = {"PajeDefineContainerType", DEFINITION, LOOKS},
    [PAJE_DEFINE_STATE_TYPE] = {"PajeDefineStateType", DEFINITION, LOOKS},
    [PAJE_DEFINE_EVENT_TYPE] = {"PajeDefineEventType", DEFINITION, LOOKS},
    [PAJE_DEFINE_VARIABLE_TYPE] = {"PajeDefineVariableType", DEFINITION, LOOKS},
    [PAJE_DEFINE_LINK_TYPE] = {"PajeDefineLinkType",
                               DEFINITION | BIT(PAJE_START_TYPE) | BIT(PAJE_END_TYPE), LOOKS},
    [PAJE_DEFINE_VALUE] = {"PajeDefineEntityValue", DEFINITION, LOOKS},
    [PAJE_TRACE_FILE] = {"PajeTraceFile", BIT(PAJE_FILENAME), BIT(PAJE_CONTAINER) | BIT(PAJE_TYPE)},
};

/* Today's name comes first; the others are older. `only` limits a name to one kind. */
static const struct {
  const char *name;
  PajeField field;
  PajeKind only;
} FIELDS[] = {
    {"Time", PAJE_TIME, PAJE_N_KINDS},
    {"Type", PAJE_TYPE, PAJE_N_KINDS},
    {"ContainerType", PAJE_TYPE, PAJE_N_KINDS},
    {"EntityType", PAJE_TYPE, PAJE_N_KINDS},
    {"Name", PAJE_NAME, PAJE_N_KINDS},
    {"Container", PAJE_NAME, PAJE_DESTROY_CONTAINER},
    {"Container", PAJE_CONTAINER, PAJE_N_KINDS},
    {"Value", PAJE_VALUE, PAJE_N_KINDS},
    {"Alias", PAJE_ALIAS, PAJE_N_KINDS},
    {"Color", PAJE_COLOR, PAJE_N_KINDS},
    {"Key", PAJE_KEY, PAJE_N_KINDS},
    {"StartContainer", PAJE_ENDPOINT, PAJE_START_LINK},
    {"SourceContainer", PAJE_ENDPOINT, PAJE_START_LINK},
    {"EndContainer", PAJE_ENDPOINT, PAJE_END_LINK},
    {"DestContainer", PAJE_ENDPOINT, PAJE_END_LINK},
    {"StartContainerType", PAJE_START_TYPE, PAJE_N_KINDS},
    {"SourceContainerType", PAJE_START_TYPE, PAJE_N_KINDS},
    {"EndContainerType", PAJE_END_TYPE, PAJE_N_KINDS},
    {"DestContainerType", PAJE_END_TYPE, PAJE_N_KINDS},
    {"Filename", PAJE_FILENAME, PAJE_N_KINDS},
    {"Size", PAJE_SIZE, PAJE_N_KINDS},
    {"Volume", PAJE_SIZE, PAJE_N_KINDS},
    {"Tag", PAJE_TAG, PAJE_N_KINDS},
    {"MPITAG", PAJE_TAG, PAJE_N_KINDS},
};

struct PajeHeader {
  GPtrArray *definitions; /* counted boxes, shared with included files */
  PajeDefinition *open;   /* with room for any number of user fields */
  bool is_in_block;
};

static size_t definition_size(size_t n_user_fields) {
  return sizeof(PajeDefinition) + n_user_fields * sizeof(PajeUserField);
}

PajeHeader *paje_header_new(const PajeHeader *inherited) {
  PajeHeader *header = g_new0(PajeHeader, 1);
  header->definitions = g_ptr_array_new_with_free_func(g_atomic_rc_box_release);
  header->open = g_malloc(definition_size(PAJE_MOST_FIELDS));
  for (guint i = 0; inherited && i < inherited->definitions->len; i++)
    g_ptr_array_add(header->definitions, g_atomic_rc_box_acquire(inherited->definitions->pdata[i]));
  return header;
}

void paje_header_free(PajeHeader *header) {
  g_ptr_array_unref(header->definitions);
  g_free(header->open);
  g_free(header);
}

const PajeDefinition *const *paje_header_definitions(const PajeHeader *header, size_t *count) {
  *count = header->definitions->len;
  return (const PajeDefinition *const *)header->definitions->pdata;
}

static bool applies_to(size_t field_name, PajeKind kind) {
  return (FIELDS[field_name].only == PAJE_N_KINDS || FIELDS[field_name].only == kind) &&
         ((KINDS[kind].required | KINDS[kind].optional) & BIT(FIELDS[field_name].field)) != 0;
}

void paje_header_close_block(PajeHeader *header, LvWriter *writer) {
  PajeDefinition *open = header->open;
  const bool is_known = header->is_in_block && open->kind != PAJE_N_KINDS;
  header->is_in_block = false;
  if (!is_known)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
    if (!applies_to(i, open->kind) || !(KINDS[open->kind].required & BIT(FIELDS[i].field)))
      continue;
    const uint32_t token = open->tokens[FIELDS[i].field];
    if (token == 0) {
      lv_writer_problem(writer, "bad_header",
                        _("The definition of %s lacks the field %s; its records are left out."),
                        KINDS[open->kind].name, FIELDS[i].name);
      return;
    }
    open->n_required = MAX(open->n_required, token + 1);
  }
  g_ptr_array_add(header->definitions,
                  g_atomic_rc_box_dup(definition_size(open->n_user_fields), open));
}

static void open_block(PajeHeader *header, LvToken kind_name, LvId id, LvWriter *writer) {
  PajeKind kind = 0;
  while (kind < PAJE_N_KINDS && !lv_token_is(kind_name, KINDS[kind].name))
    kind++;
  if (kind == PAJE_N_KINDS) {
    g_autofree char *name = lv_token_dup_excerpt(kind_name);
    lv_writer_problem(writer, "bad_header",
                      _("“%s” is no kind of Pajé record; its records are left out."), name);
  }
  *header->open = (PajeDefinition){.id = id, .kind = kind, .n_tokens = 1};
  header->is_in_block = true;
}

static void add_field(PajeDefinition *open, LvToken name, LvBuilder *builder, LvWriter *writer) {
  if (open->n_tokens == PAJE_MOST_FIELDS) {
    lv_writer_problem(writer, "bad_header",
                      _("A definition has more than the limit of %d fields; the rest are ignored."),
                      PAJE_MOST_FIELDS - 1);
    return;
  }
  const uint8_t token = (uint8_t)open->n_tokens++;
  for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
    if (lv_token_is(name, FIELDS[i].name) && applies_to(i, open->kind) &&
        open->tokens[FIELDS[i].field] == 0) {
      open->tokens[FIELDS[i].field] = token;
      /* Where these are no numbers, they are kept as any user field is. */
      if (!(BIT(FIELDS[i].field) & LINK_EXTRAS))
        return;
    }
  }
  open->user_fields[open->n_user_fields++] =
      (PajeUserField){lv_builder_string(builder, name.text, (gssize)name.length), token};
}

void paje_header_read_line(PajeHeader *header, PajeLine *line, LvBuilder *builder,
                           LvWriter *writer) {
  LvToken *words = line->tokens;
  *words = (LvToken){words->text + 1, words->length - 1};
  const size_t n_words = line->n_tokens - (words->length == 0);
  words += words->length == 0;
  if (n_words == 0)
    return;
  if (lv_token_is(words[0], "EndEventDef")) {
    paje_header_close_block(header, writer);
  } else if (lv_token_is(words[0], "EventDef") && n_words >= 3) {
    paje_header_close_block(header, writer);
    open_block(header, words[1], lv_builder_string(builder, words[2].text, (gssize)words[2].length),
               writer);
  } else if (!header->is_in_block) {
    lv_writer_problem(writer, "bad_header",
                      _("A header line is outside any %%EventDef; it is ignored."));
  } else if (header->open->kind != PAJE_N_KINDS) {
    add_field(header->open, words[0], builder, writer);
  }
}
