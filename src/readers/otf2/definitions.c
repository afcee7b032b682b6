#include "definitions.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define TABLE(name) (&((OtfDefinitions *)data)->name)
#define UNMEASURED UINT32_MAX

#define KEEP(name, id, ...) keep(TABLE(name), id, &(__VA_ARGS__), sizeof(__VA_ARGS__))

/* Where a definition is repeated, the first one holds. */
static OTF2_CallbackCode keep(OtfTable *table, uint64_t id, const void *item, size_t size) {
  if (!otf_table_get(table, id))
    otf_table_add(table, id, item, size);
  return OTF2_CALLBACK_SUCCESS;
}

static const void *keep_array(OtfDefinitions *definitions, const void *items, size_t size) {
  void *copy = g_memdup2(items, size);
  g_ptr_array_add(definitions->arrays, copy);
  return copy;
}

static OTF2_CallbackCode on_unknown(void *data) {
  ((OtfDefinitions *)data)->n_unknown++;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t date) {
  OtfDefinitions *definitions = data;
  definitions->ticks_per_second = resolution <= INT64_MAX ? resolution : 0;
  definitions->time_zero = offset;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text) {
  const LvId string = lv_builder_string(((OtfDefinitions *)data)->builder, text, -1);
  return KEEP(strings, id, string);
}

static OTF2_CallbackCode on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                 OTF2_StringRef class_name, OTF2_SystemTreeNodeRef parent) {
  return KEEP(nodes, id, (OtfNode){.name = name, .class_name = class_name, .parent = parent});
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator) {
  const OtfProcess process = {.id = id,
                              .name = name,
                              .is_accelerator = type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR,
                              .node = node,
                              .creator = creator};
  return KEEP(processes, id, process);
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t n_events,
                                     OTF2_LocationGroupRef group) {
  const OtfLocation location = {
      .id = id, .name = name, .type = type, .group = group, .rank = LV_NONE, .self_group = LV_NONE};
  return KEEP(locations, id, location);
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical_name, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line,
                                   uint32_t last_line) {
  ((OtfDefinitions *)data)->has_untied_tasks |= role == OTF2_REGION_ROLE_TASK_UNTIED;
  const OtfRegion region = {.id = id,
                            .name = name,
                            .canonical_name = canonical_name,
                            .role = role,
                            .paradigm = paradigm,
                            .file = file,
                            .line = line};
  return KEEP(regions, id, region);
}

/* EZTrace gives one id to several groups, each just before the communicator that means it. So a
 * reference takes the latest group, and only a forward one waits for the end. */
static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t n_members, const uint64_t *members) {
  OtfDefinitions *definitions = data;
  const OtfGroup group = {.name = name,
                          .type = type,
                          .paradigm = paradigm,
                          .has_global_ranks = (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0,
                          .n_members = n_members,
                          .members = keep_array(definitions, members, n_members * sizeof *members),
                          .list = definitions->lists[paradigm]};
  OtfGroup *kept = otf_table_add(&definitions->groups, id, &group, sizeof group);
  otf_table_slot(&definitions->groups, id)->item = kept;
  if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
    definitions->lists[paradigm] = kept;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode keep_comm(OtfDefinitions *definitions, OtfComm comm) {
  for (int side = 0; side <= comm.is_inter; side++)
    comm.sides[side] = otf_table_get(&definitions->groups, comm.group_ids[side]);
  otf_table_add(&definitions->comms, comm.id, &comm, sizeof comm);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                 OTF2_GroupRef group, OTF2_CommRef parent, OTF2_CommFlag flags) {
  return keep_comm(data, (OtfComm){.id = id, .name = name, .group_ids = {group}});
}

static OTF2_CallbackCode on_intercomm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                      OTF2_GroupRef a, OTF2_GroupRef b, OTF2_CommRef common,
                                      OTF2_CommFlag flags) {
  return keep_comm(data, (OtfComm){.id = id, .name = name, .group_ids = {a, b}, .is_inter = true});
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name,
                                   OTF2_CommRef comm, OTF2_RmaWinFlag flags) {
  return KEEP(windows, id, (OtfWindow){name, comm});
}

static OTF2_CallbackCode on_metric_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                          OTF2_StringRef description, OTF2_MetricType source,
                                          OTF2_MetricMode mode, OTF2_Type value_type,
                                          OTF2_Base base, int64_t exponent, OTF2_StringRef unit) {
  const double scale = pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent);
  const OtfMetricMember member = {.name = name,
                                  .mode = mode,
                                  .value_type = value_type,
                                  .scale = isnormal(scale) ? scale : 1,
                                  .unit = unit};
  return KEEP(metric_members, id, member);
}

static OTF2_CallbackCode on_metric_class(void *data, OTF2_MetricRef id, uint8_t n_members,
                                         const OTF2_MetricMemberRef *members,
                                         OTF2_MetricOccurrence occurrence, OTF2_RecorderKind kind) {
  const OtfMetric metric = {.n_members = n_members,
                            .members = keep_array(data, members, n_members * sizeof *members)};
  return KEEP(metrics, id, metric);
}

static OTF2_CallbackCode on_metric_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef class_id,
                                            OTF2_LocationRef recorder, OTF2_MetricScope scope_kind,
                                            uint64_t scope) {
  const OtfMetric metric = {.is_instance = true,
                            .class_id = class_id,
                            .recorder = recorder,
                            .scope_kind = scope_kind,
                            .scope = scope};
  return KEEP(metrics, id, metric);
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef line,
                                    OTF2_CallingContextRef parent) {
  return KEEP(contexts, id, (OtfContext){region, parent, UNMEASURED});
}

static OTF2_CallbackCode on_source_line(void *data, OTF2_SourceCodeLocationRef id,
                                        OTF2_StringRef file, uint32_t line) {
  return KEEP(source_lines, id, (OtfSourceLine){file, line});
}

static OTF2_CallbackCode on_handle(void *data, OTF2_IoHandleRef id, OTF2_StringRef name,
                                   OTF2_IoFileRef file, OTF2_IoParadigmRef paradigm,
                                   OTF2_IoHandleFlag flags, OTF2_CommRef comm,
                                   OTF2_IoHandleRef parent) {
  return KEEP(handles, id, (OtfHandle){name, file, parent});
}

static OTF2_CallbackCode on_file(void *data, OTF2_IoFileRef id, OTF2_StringRef name,
                                 OTF2_SystemTreeNodeRef scope) {
  return KEEP(files, id, name);
}

static OTF2_CallbackCode on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type) {
  return KEEP(attributes, id, name);
}

static OTF2_CallbackCode on_parameter(void *data, OTF2_ParameterRef id, OTF2_StringRef name,
                                      OTF2_ParameterType type) {
  return KEEP(parameters, id, name);
}

static void set_callbacks(OTF2_Reader *reader, OTF2_GlobalDefReader *source,
                          OtfDefinitions *definitions) {
  OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
#define ON(Record, func) OTF2_GlobalDefReaderCallbacks_Set##Record##Callback(callbacks, func)
  ON(Unknown, on_unknown);
  ON(ClockProperties, on_clock);
  ON(String, on_string);
  ON(SystemTreeNode, on_node);
  ON(LocationGroup, on_process);
  ON(Location, on_location);
  ON(Region, on_region);
  ON(Group, on_group);
  ON(Comm, on_comm);
  ON(InterComm, on_intercomm);
  ON(RmaWin, on_window);
  ON(MetricMember, on_metric_member);
  ON(MetricClass, on_metric_class);
  ON(MetricInstance, on_metric_instance);
  ON(CallingContext, on_context);
  ON(SourceCodeLocation, on_source_line);
  ON(IoHandle, on_handle);
  ON(IoRegularFile, on_file);
  ON(IoDirectory, on_file);
  ON(Attribute, on_attribute);
  ON(Parameter, on_parameter);
  OTF2_Reader_RegisterGlobalDefCallbacks(reader, source, callbacks, definitions);
  OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
}

static void measure_contexts(const OtfTable *contexts) {
  g_autoptr(GPtrArray) chain = g_ptr_array_new();
  for (size_t i = 0; i < contexts->n_items; i++) {
    OtfContext *known = contexts->items[i];
    for (; known && known->depth == UNMEASURED; known = otf_table_get(contexts, known->parent)) {
      known->depth = 0;
      g_ptr_array_add(chain, known);
    }
    const bool is_circular = known && known->depth == 0;
    for (guint j = 0; j < chain->len && !is_circular; j++)
      ((OtfContext *)chain->pdata[j])->depth = (known ? known->depth : 0) + chain->len - j;
    g_ptr_array_set_size(chain, 0);
  }
}

bool otf_definitions_read(OtfDefinitions *definitions, const OtfArchive *archive,
                          LvBuilder *builder, GError **error) {
  definitions->builder = builder;
  definitions->arrays = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *name = g_filename_display_name(archive->definitions);
  const OtfFileCheck check = otf_check_global_definitions(archive->definitions);
  if (check.state != OTF_FILE_WHOLE) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                check.state == OTF_FILE_CUT
                    ? _("The archive’s definitions, “%s”, are cut.")
                    : _("The archive’s definitions, “%s”, are empty or unreadable."),
                name);
    return false;
  }
  g_autoptr(OTF2_Reader) reader = otf_archive_open(archive);
  OTF2_GlobalDefReader *source = reader ? OTF2_Reader_GetGlobalDefReader(reader) : NULL;
  uint64_t n_read = 0;
  if (source)
    set_callbacks(reader, source, definitions);
  if (!source || OTF2_Reader_ReadGlobalDefinitions(reader, source, check.most_records, &n_read)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("The archive’s definitions, “%s”, are damaged: %s."), name, otf_take_failure());
    return false;
  }
  measure_contexts(&definitions->contexts);
  return true;
}

void otf_definitions_clear(OtfDefinitions *definitions) {
  for (size_t i = 0; i < definitions->comms.n_items; i++)
    g_clear_pointer(&((OtfComm *)definitions->comms.items[i])->first_side, g_hash_table_unref);
  OtfTable *const tables[] = {
      &definitions->strings,        &definitions->nodes,     &definitions->processes,
      &definitions->locations,      &definitions->regions,   &definitions->groups,
      &definitions->comms,          &definitions->teams,     &definitions->windows,
      &definitions->metric_members, &definitions->metrics,   &definitions->contexts,
      &definitions->source_lines,   &definitions->handles,   &definitions->files,
      &definitions->attributes,     &definitions->parameters};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    otf_table_clear(tables[i]);
  g_clear_pointer(&definitions->arrays, g_ptr_array_unref);
}

LvId otf_string(const OtfDefinitions *definitions, OTF2_StringRef id) {
  const LvId *string = otf_table_get(&definitions->strings, id);
  return string ? *string : LV_EMPTY_STRING;
}

LvId otf_name_in(const OtfDefinitions *definitions, const OtfTable *table, uint64_t id) {
  const OTF2_StringRef *name = otf_table_get(table, id);
  return name ? otf_string(definitions, *name) : LV_EMPTY_STRING;
}

LvId otf_format(LvBuilder *builder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return lv_builder_string(builder, text, -1);
}

LvId otf_file_of_handle(const OtfDefinitions *definitions, OTF2_IoHandleRef id) {
  const OtfHandle *handle = otf_table_get(&definitions->handles, id);
  if (!handle)
    return LV_EMPTY_STRING;
  return otf_name_in(definitions, &definitions->files, handle->file)
             ?: otf_string(definitions, handle->name);
}
