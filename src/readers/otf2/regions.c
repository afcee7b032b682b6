#include "regions.h"

static LvCategory category_in_mpi(OTF2_RegionRole role) {
  switch (role) {
  case OTF2_REGION_ROLE_POINT2POINT:
    return LV_CATEGORY_MPI_POINT_TO_POINT;
  case OTF2_REGION_ROLE_BARRIER:
  case OTF2_REGION_ROLE_COLL_ONE2ALL:
  case OTF2_REGION_ROLE_COLL_ALL2ONE:
  case OTF2_REGION_ROLE_COLL_ALL2ALL:
    return LV_CATEGORY_MPI_COLLECTIVE;
  default:
    return LV_CATEGORY_MPI_OTHER;
  }
}

/* The bodies of constructs, and kernels, are useful work. */
static LvCategory category_of_role(OTF2_RegionRole role, OTF2_Paradigm paradigm) {
  if (role == OTF2_REGION_ROLE_FILE_IO || role == OTF2_REGION_ROLE_FILE_IO_METADATA)
    return LV_CATEGORY_IO;
  if (paradigm == OTF2_PARADIGM_MPI)
    return category_in_mpi(role);
  const bool is_accelerator = paradigm == OTF2_PARADIGM_CUDA || paradigm == OTF2_PARADIGM_HIP ||
                              paradigm == OTF2_PARADIGM_OPENCL || paradigm == OTF2_PARADIGM_OPENACC;
  const LvCategory runtime = is_accelerator                     ? LV_CATEGORY_ACCELERATOR
                             : paradigm == OTF2_PARADIGM_OPENMP ? LV_CATEGORY_OPENMP
                                                                : LV_CATEGORY_RUNTIME;
  switch (role) {
  case OTF2_REGION_ROLE_BARRIER:
  case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
  case OTF2_REGION_ROLE_CRITICAL:
  case OTF2_REGION_ROLE_ORDERED:
  case OTF2_REGION_ROLE_FLUSH:
  case OTF2_REGION_ROLE_TASK_CREATE:
  case OTF2_REGION_ROLE_TASK_WAIT:
  case OTF2_REGION_ROLE_THREAD_CREATE:
  case OTF2_REGION_ROLE_THREAD_WAIT:
  case OTF2_REGION_ROLE_RMA:
  case OTF2_REGION_ROLE_DATA_TRANSFER:
  case OTF2_REGION_ROLE_COLL_ONE2ALL:
  case OTF2_REGION_ROLE_COLL_ALL2ONE:
  case OTF2_REGION_ROLE_COLL_ALL2ALL:
  case OTF2_REGION_ROLE_COLL_OTHER:
    return runtime;
  case OTF2_REGION_ROLE_WRAPPER:
  case OTF2_REGION_ROLE_ALLOCATE:
  case OTF2_REGION_ROLE_DEALLOCATE:
  case OTF2_REGION_ROLE_REALLOCATE:
    return runtime != LV_CATEGORY_RUNTIME ? runtime : LV_CATEGORY_USEFUL;
  default:
    return LV_CATEGORY_USEFUL;
  }
}

/* NULL for the program's own functions, and for MPI, which the category tells. */
static const char *paradigm_name(const OtfRegion *region) {
  switch (region->paradigm) {
  case OTF2_PARADIGM_UNKNOWN:
  case OTF2_PARADIGM_USER:
  case OTF2_PARADIGM_COMPILER:
  case OTF2_PARADIGM_MPI:
    return NULL;
  case OTF2_PARADIGM_NONE:
    return region->role >= OTF2_REGION_ROLE_ALLOCATE && region->role <= OTF2_REGION_ROLE_REALLOCATE
               ? "memory"
               : NULL;
  case OTF2_PARADIGM_MEASUREMENT_SYSTEM:
    return "measurement";
  case OTF2_PARADIGM_SAMPLING:
    return "sampling";
  case OTF2_PARADIGM_OPENMP:
    return "OpenMP";
  case OTF2_PARADIGM_PTHREAD:
    return "Pthreads";
  case OTF2_PARADIGM_SHMEM:
    return "SHMEM";
  case OTF2_PARADIGM_CUDA:
    return "CUDA";
  case OTF2_PARADIGM_HIP:
    return "HIP";
  case OTF2_PARADIGM_OPENCL:
    return "OpenCL";
  case OTF2_PARADIGM_OPENACC:
    return "OpenACC";
  default:
    return "other";
  }
}

static LvId describe(const OtfDefinitions *definitions, const OtfRegion *region) {
  LvBuilder *builder = definitions->builder;
  const LvId file = otf_string(definitions, region->file);
  LvAttribute attributes[3] = {
      {lv_builder_string(builder, "file", -1), LV_ATTRIBUTE_TEXT, {.natural = file}},
      {lv_builder_string(builder, "line", -1), LV_ATTRIBUTE_UNSIGNED, {.natural = region->line}},
  };
  /* Score-P puts a library's name, such as "MPI", in the place of its functions' file. */
  const bool has_line = region->line != 0 && region->line != OTF2_UNDEFINED_UINT32;
  const bool is_path = strpbrk(lv_builder_text(builder, file), "./") != NULL;
  unsigned n_attributes = file && has_line ? 2 : is_path;
  const char *paradigm = paradigm_name(region);
  if (paradigm)
    attributes[n_attributes++] =
        (LvAttribute){lv_builder_string(builder, "paradigm", -1),
                      LV_ATTRIBUTE_TEXT,
                      {.natural = lv_builder_string(builder, paradigm, -1)}};
  return lv_builder_attributes(builder, attributes, n_attributes);
}

/* Names come first, since roles differ between versions of Score-P and EZTrace gives none. */
static void define_value(const OtfDefinitions *definitions, OtfRegion *region, LvId type,
                         LvId name) {
  region->category = lv_category_of_name(lv_builder_text(definitions->builder, name));
  if (region->category == LV_CATEGORY_USEFUL)
    region->category = category_of_role(region->role, region->paradigm);
  region->value = lv_builder_add_value(definitions->builder,
                                       &(LvValue){.type = type,
                                                  .name = name,
                                                  .category = region->category,
                                                  .attributes = describe(definitions, region)});
}

void otf_define_regions(OtfDefinitions *definitions, LvId type) {
  g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < definitions->regions.n_items; i++) {
    OtfRegion *region = definitions->regions.items[i];
    const LvId name = otf_string(definitions, region->name)
                          ?: otf_string(definitions, region->canonical_name)
                          ?: otf_format(definitions->builder, "Region %u", region->id);
    const OtfRegion *namesake = g_hash_table_lookup(by_name, GUINT_TO_POINTER(name));
    if (namesake) {
      region->value = namesake->value;
      region->category = namesake->category;
    } else {
      define_value(definitions, region, type, name);
      g_hash_table_insert(by_name, GUINT_TO_POINTER(name), region);
    }
  }
}
