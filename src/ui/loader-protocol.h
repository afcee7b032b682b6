/* What the window and `loomview-loader PATH LOCALEDIR TIME_UNIT INDEX [EVENT_TYPES]` agree on.
 * TIME_UNIT and INDEX may be empty. */
#pragma once

#include <gio/gio.h>

/* The descriptors that the loader inherits. Standard output is left to the readers' libraries. */
enum {
  LV_LOADER_STORE_FD = 3,  /* a socket for the descriptor of the index, or of shared memory */
  LV_LOADER_REPORT_FD = 4, /* a pipe for the reports */
};

/* A report is a line: one of these letters, then a text escaped by g_strescape. */
typedef enum {
  LV_REPORT_PROGRESS = 'p',    /* steps done, of LV_PROGRESS_STEPS */
  LV_REPORT_CANDIDATE = 'c',   /* one of the traces in a folder that holds several */
  LV_REPORT_NOTE = 'n',        /* why an index was not used, or not kept */
  LV_REPORT_TIME_UNIT = 'u',   /* that of the chosen index */
  LV_REPORT_EVENT_TYPES = 'e', /* likewise, joined by commas */
  /* The last report is one of: */
  LV_REPORT_LOADED = 'L',    /* the file that was read; the descriptor has been sent */
  LV_REPORT_AMBIGUOUS = 'A', /* the user has to choose among the candidates */
  LV_REPORT_FAILED = 'F',    /* the message */
} LvReport;

/* Few enough that all fit in the pipe while the window is still starting. */
#define LV_PROGRESS_STEPS 200

/* Takes `fd`, which is either end of that socket. A descriptor is sent, not a path, because the
 * index may have no name, or lose it to a clearing of the cache. */
static inline GSocketConnection *lv_loader_connect(int fd, GError **error) {
  g_autoptr(GSocket) socket = g_socket_new_from_fd(fd, error);
  return socket ? g_socket_connection_factory_create_connection(socket) : NULL;
}
