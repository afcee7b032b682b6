/* The time in MPI that is no waiting. It makes one finding at most: the most specific. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/findings/detectors.h"
#include "analysis/messages/message-sums.h"

/* Transfer is not told from waiting where this share of the stops are receives without a message.
 */
#define NOTABLE_GAPS 0.05

#define MANY_MESSAGES 1000
#define NOTABLE_PART 0.25
#define TINY_BITS 6

static bool detect_unknown_waits(LvInquiry *inquiry, double ticks) {
  const LvGraph *graph = inquiry->waits->graph;
  const LvId path = inquiry->accounts[LV_ACCOUNT_MPI].path;
  const LvId value = inquiry->trace->paths[path].value;
  const bool is_unknown =
      inquiry->trace->values[value].category == LV_CATEGORY_MPI_COLLECTIVE
          ? graph->gaps[LV_GAP_COMMUNICATORS] + graph->gaps[LV_GAP_ROOTS] > 0
          : (double)graph->gaps[LV_GAP_RECEIVES] >= NOTABLE_GAPS * graph->n_stops;
  if (!is_unknown)
    return false;
  g_autofree char *share = lv_inquiry_dup_share(inquiry, ticks);
  g_autofree char *state = lv_inquiry_dup_state(inquiry, path);
  LvFinding *finding =
      lv_inquiry_add(inquiry, LV_FINDING_UNKNOWN_WAITS, ticks,
                     _("MPI calls cost %s of the run, above all “%s”, but the trace does not "
                       "record enough of their partners to tell waiting from transfer."),
                     share, state);
  finding->origin.value = value;
  lv_finding_set_chart(finding, "waits", NULL);
  return true;
}

/* Of the messages whose size has at most `bits` bits. They must explain half of `transfer`. */
static bool detect_small_messages(LvInquiry *inquiry, const GArray *by_size, unsigned bits,
                                  double transfer) {
  uint64_t n_all = 0;
  uint64_t n_small = 0;
  uint64_t largest = 0;
  for (guint i = 0; i < by_size->len; i++) {
    const LvMessageSum *sum = &g_array_index(by_size, LvMessageSum, i);
    n_all += sum->count;
    if (sum->key <= bits) {
      n_small += sum->count;
      largest = MAX(largest, sum->largest);
    }
  }
  if (n_small < MANY_MESSAGES || (double)n_small < NOTABLE_PART * (double)n_all ||
      (bits > 0 && largest == 0))
    return false;
  g_autofree char *change = g_strdup_printf("drop-messages=size<=%" G_GUINT64_FORMAT, largest);
  const double saved = lv_inquiry_replay(inquiry, change);
  const double ticks = fmin(saved, transfer);
  if (ticks < transfer / 2 || !lv_inquiry_reaches(inquiry, ticks, LV_NOTABLE_SHARE))
    return false;

  g_autofree char *part = lv_format_ratio((double)n_small / (double)n_all);
  g_autofree char *size = lv_format_bytes(largest);
  g_autofree char *saving = lv_inquiry_dup_share(inquiry, saved);
  LvFinding *finding =
      largest == 0
          ? lv_inquiry_add(inquiry, LV_FINDING_SMALL_MESSAGES, ticks,
                           _("%s of the messages are empty; leaving them out would save %s of the "
                             "run."),
                           part, saving)
          : lv_inquiry_add(inquiry, LV_FINDING_SMALL_MESSAGES, ticks,
                           _("%s of the messages carry %s or less; sending their data with others "
                             "could save up to %s of the run."),
                           part, size, saving);
  lv_finding_set_chart(finding, "whatif", change);
  return true;
}

static void detect_transfer(LvInquiry *inquiry, double available) {
  static const char change[] = "ideal-network=";
  if (!lv_inquiry_reaches(inquiry, available, LV_LARGE_SHARE))
    return;
  const double saved = lv_inquiry_replay(inquiry, change);
  if (!lv_inquiry_reaches(inquiry, saved, LV_LARGE_SHARE))
    return;
  const LvId path = inquiry->accounts[LV_ACCOUNT_MPI].path;
  g_autofree char *saving = lv_inquiry_dup_share(inquiry, saved);
  LvFinding *finding = lv_inquiry_add(
      inquiry, LV_FINDING_TRANSFER, fmin(saved, available),
      _("Communication takes long even when no one is late; an ideal network would save %s of the "
        "run."),
      saving);
  finding->origin.value = inquiry->trace->paths[path].value;
  lv_finding_set_chart(finding, "whatif", change);
}

void lv_detect_communication(LvInquiry *inquiry) {
  const LvAccount *account = &inquiry->accounts[LV_ACCOUNT_MPI];
  const double ticks = account->own + account->caused;
  if (account->path == LV_NONE || !lv_inquiry_reaches(inquiry, ticks, LV_NOTABLE_SHARE) ||
      detect_unknown_waits(inquiry, ticks))
    return;
  const LvRequest request = {
      .trace = inquiry->trace, .scope = &inquiry->whole, .cancellable = inquiry->cancellable};
  g_autoptr(GArray) by_size = lv_message_sums_by_size(&request);
  if (!detect_small_messages(inquiry, by_size, 0, ticks) &&
      !detect_small_messages(inquiry, by_size, TINY_BITS, ticks))
    detect_transfer(inquiry, ticks);
}
