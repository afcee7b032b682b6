#include "io.h"

#include <glib/gi18n-lib.h>

#include "attributes.h"
#include "calls.h"
#include "requests.h"

/* As POSIX under MPI-IO. Its parent's operations already count the time and the bytes. */
static bool is_lower_layer(const OtfCursor *cursor, OTF2_IoHandleRef id) {
  const OtfHandle *handle = otf_table_get(&cursor->definitions->handles, id);
  return handle && handle->parent != id &&
         otf_table_get(&cursor->definitions->handles, handle->parent);
}

static OTF2_CallbackCode mark(OtfCursor *cursor, const char *name, OTF2_IoHandleRef handle,
                              uint64_t bytes) {
  const LvAttribute own[] = {
      otf_text_attribute(cursor, "file", otf_file_of_handle(cursor->definitions, handle)),
      otf_number_attribute(cursor, "bytes", bytes)};
  return otf_mark(cursor, name, own, bytes != OTF2_UNDEFINED_UINT64 ? 2 : 1);
}

void otf_close_io(OtfCursor *cursor) {
  cursor->io.depth = 0;
  cursor->io.operation.done = otf_now(cursor);
  lv_writer_io(cursor->writer, otf_track(cursor, cursor->location, OTF_TRACK_IO),
               &cursor->io.operation);
}

/* These records are instants; their time is that of the I/O call around them. Where one call has
 * several, each lasts until the next. */
static OTF2_CallbackCode span_call(OtfCursor *cursor, const char *name, LvId file) {
  const OtfFrame *call = otf_library_call(cursor);
  const bool has_call = call && call->category == LV_CATEGORY_IO;
  const bool is_first = cursor->io.depth == 0;
  if (!is_first)
    otf_close_io(cursor);
  cursor->io.operation =
      (LvIoOperation){.begun = has_call && is_first ? call->entered : otf_now(cursor),
                      .value = otf_value(cursor, OTF_TRACK_IO, name),
                      .file = file,
                      .bytes = LV_UNKNOWN};
  if (has_call)
    cursor->io.depth = cursor->depth;
  else
    otf_close_io(cursor);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode use_handle(OtfCursor *cursor, const char *name, OTF2_IoHandleRef handle) {
  if (is_lower_layer(cursor, handle))
    return mark(cursor, name, handle, OTF2_UNDEFINED_UINT64);
  return span_call(cursor, name, otf_file_of_handle(cursor->definitions, handle));
}

static OTF2_CallbackCode on_create(OTF_RECORD, OTF2_IoHandleRef handle, OTF2_IoAccessMode mode,
                                   OTF2_IoCreationFlag creation, OTF2_IoStatusFlag status) {
  OTF_ARRIVE();
  return use_handle(cursor, "open", handle);
}

static OTF2_CallbackCode on_destroy(OTF_RECORD, OTF2_IoHandleRef handle) {
  OTF_ARRIVE();
  return use_handle(cursor, "close", handle);
}

static OTF2_CallbackCode on_duplicate(OTF_RECORD, OTF2_IoHandleRef old, OTF2_IoHandleRef handle,
                                      OTF2_IoStatusFlag status) {
  OTF_ARRIVE();
  return use_handle(cursor, "duplicate", old);
}

static OTF2_CallbackCode on_seek(OTF_RECORD, OTF2_IoHandleRef handle, int64_t request,
                                 OTF2_IoSeekOption whence, uint64_t result) {
  OTF_ARRIVE();
  return use_handle(cursor, "seek", handle);
}

static OTF2_CallbackCode on_delete(OTF_RECORD, OTF2_IoParadigmRef paradigm, OTF2_IoFileRef file) {
  OTF_ARRIVE();
  return span_call(cursor, "delete",
                   otf_name_in(cursor->definitions, &cursor->definitions->files, file));
}

static const char *name_of_mode(uint32_t mode) {
  if (mode == OTF2_IO_OPERATION_MODE_READ)
    return "read";
  return mode == OTF2_IO_OPERATION_MODE_WRITE   ? "write"
         : mode == OTF2_IO_OPERATION_MODE_FLUSH ? "flush"
                                                : "other";
}

static void finish_operation(OtfCursor *cursor, const OtfRequest *start, const OtfRequest *end) {
  if (!start || !end) {
    lv_writer_problem(cursor->writer, "incomplete_io",
                      _("An I/O operation lacks its beginning or its completion; it is left out."));
    return;
  }
  const bool moves_data = start->operation != OTF2_IO_OPERATION_MODE_FLUSH;
  const LvIoOperation operation = {
      start->moment, end->moment, otf_value(cursor, OTF_TRACK_IO, name_of_mode(start->operation)),
      otf_file_of_handle(cursor->definitions, start->scope), moves_data ? end->sent : LV_UNKNOWN};
  lv_writer_io(cursor->writer, otf_track(cursor, start->location, OTF_TRACK_IO), &operation);
}

static OTF2_CallbackCode on_begin(OTF_RECORD, OTF2_IoHandleRef handle, OTF2_IoOperationMode mode,
                                  OTF2_IoOperationFlag flags, uint64_t bytes, uint64_t id) {
  OTF_ARRIVE();
  if (is_lower_layer(cursor, handle))
    return mark(cursor, name_of_mode(mode), handle, bytes);
  /* A seek within this call, as in MPI_File_write_at, must not claim the operation's time. */
  if (cursor->io.depth > 0)
    otf_close_io(cursor);
  return otf_request_start(cursor, &(OtfRequest){.id = id,
                                                 .scope = handle,
                                                 .space = OTF_SPACE_IO,
                                                 .finish = finish_operation,
                                                 .operation = mode});
}

static OTF2_CallbackCode on_complete(OTF_RECORD, OTF2_IoHandleRef handle, uint64_t bytes,
                                     uint64_t id) {
  OTF_ARRIVE();
  if (is_lower_layer(cursor, handle))
    return OTF2_CALLBACK_SUCCESS;
  return otf_request_end(cursor, &(OtfRequest){.id = id,
                                               .scope = handle,
                                               .space = OTF_SPACE_IO,
                                               .finish = finish_operation,
                                               .sent = otf_bytes(bytes)});
}

static OTF2_CallbackCode on_cancelled(OTF_RECORD, OTF2_IoHandleRef handle, uint64_t id) {
  OTF_ARRIVE();
  otf_request_end(
      cursor,
      &(OtfRequest){.id = id, .scope = handle, .space = OTF_SPACE_IO, .is_cancelled = true});
  return mark(cursor, "I/O cancelled", handle, OTF2_UNDEFINED_UINT64);
}

#define DEFINE_MARK(func, name, Detail)                                                            \
  static OTF2_CallbackCode func(OTF_RECORD, OTF2_IoHandleRef handle, Detail detail) {              \
    OTF_ARRIVE();                                                                                  \
    return mark(cursor, name, handle, OTF2_UNDEFINED_UINT64);                                      \
  }

DEFINE_MARK(on_flags, "File flags", OTF2_IoStatusFlag)
DEFINE_MARK(on_try_lock, "File lock attempt", OTF2_LockType)
DEFINE_MARK(on_lock, "File lock", OTF2_LockType)
DEFINE_MARK(on_unlock, "File unlock", OTF2_LockType)

void otf_listen_to_io(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(IoCreateHandle, on_create);
  OTF_ON(IoDestroyHandle, on_destroy);
  OTF_ON(IoDuplicateHandle, on_duplicate);
  OTF_ON(IoSeek, on_seek);
  OTF_ON(IoDeleteFile, on_delete);
  OTF_ON(IoOperationBegin, on_begin);
  OTF_ON(IoOperationComplete, on_complete);
  OTF_ON(IoOperationCancelled, on_cancelled);
  OTF_ON(IoChangeStatusFlags, on_flags);
  OTF_ON(IoTryLock, on_try_lock);
  OTF_ON(IoAcquireLock, on_lock);
  OTF_ON(IoReleaseLock, on_unlock);
}
