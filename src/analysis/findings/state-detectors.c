/* The findings that need no replay: time in states that do none of the program's work. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/findings/detectors.h"
#include "analysis/io/io.h"
#include "analysis/names.h"
#include "model/time-sum.h"

/* Clocks are bad if they are off by this share of the run, or spoil this share of the stops. */
#define NOTABLE_SHIFT 0.001
#define NOTABLE_VIOLATIONS 0.01

static double in_ticks(const LvInquiry *inquiry, double seconds) {
  return seconds * (double)inquiry->trace->info.ticks_per_second;
}

void lv_detect_bad_clocks(LvInquiry *inquiry) {
  const LvClocks *clocks = inquiry->clocks;
  if (!clocks->corrected ||
      (!lv_inquiry_reaches(inquiry, (double)clocks->largest_shift, NOTABLE_SHIFT) &&
       (double)clocks->n_violations < NOTABLE_VIOLATIONS * inquiry->waits->graph->n_stops))
    return;
  const LvTraceInfo *before = &inquiry->recorded->info;
  const LvTraceInfo *after = &clocks->corrected->info;
  const LvTime change = (before->end - before->start) - (after->end - after->start);
  g_autofree char *count = lv_format_count(clocks->n_violations);
  g_autofree char *shift = lv_format_duration(inquiry->trace, clocks->largest_shift);
  LvFinding *finding = lv_inquiry_add(
      inquiry, LV_FINDING_CLOCKS, fabs((double)change),
      ngettext("The clocks disagree: %s message or collective call ends before its "
               "cause. Correcting them moves times by up to %s.",
               "The clocks disagree: %s messages or collective calls end before their "
               "cause. Correcting them moves times by up to %s.",
               clocks->n_violations),
      count, shift);
  finding->origin = clocks->worst;
  finding->origin.from = lv_time_add(clocks->worst.from, -clocks->deepest);
  finding->origin.to = lv_time_add(clocks->worst.to, clocks->deepest);
}

/* The words for a finding that claims a whole account. */
typedef struct {
  double ticks;
  LvId path;
  char *share;
  char *state;
} Claim;

static void clear_claim(Claim *claim) {
  g_free(claim->share);
  g_free(claim->state);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Claim, clear_claim)

static bool claim_account(Claim *claim, const LvInquiry *inquiry, LvAccountKind kind,
                          double threshold) {
  const LvAccount *account = &inquiry->accounts[kind];
  const double ticks = account->own + (kind < LV_ACCOUNT_IDLE ? account->caused : 0);
  if (account->path == LV_NONE || !lv_inquiry_reaches(inquiry, ticks, threshold))
    return false;
  *claim = (Claim){ticks, account->path, lv_inquiry_dup_share(inquiry, ticks),
                   lv_inquiry_dup_state(inquiry, account->path)};
  return true;
}

static void show_state(const LvInquiry *inquiry, const Claim *claim, LvFinding *finding) {
  finding->origin.value = inquiry->trace->paths[claim->path].value;
  lv_finding_set_chart(finding, "profile", NULL);
}

void lv_detect_overhead(LvInquiry *inquiry) {
  g_auto(Claim) claim = {0};
  if (claim_account(&claim, inquiry, LV_ACCOUNT_OVERHEAD, LV_NOTABLE_SHARE))
    show_state(inquiry, &claim,
               lv_inquiry_add(inquiry, LV_FINDING_OVERHEAD, claim.ticks,
                              _("The tracer itself costs %s of the run, above all in “%s”."),
                              claim.share, claim.state));
}

/* `table` is by path, and its first row is the largest. */
static void add_io(LvInquiry *inquiry, const LvTable *table, double ticks) {
  const LvId name = lv_table_cell(table, 0, lv_table_column(table, "operation")).id;
  const LvId caller = lv_table_cell(table, 0, lv_table_column(table, "caller")).id;
  g_autofree char *share = lv_inquiry_dup_share(inquiry, ticks);
  g_autofree char *operation = lv_name_dup_display(lv_trace_string(inquiry->trace, name));
  g_autofree char *region = caller == LV_EMPTY_PATH ? NULL : lv_inquiry_dup_state(inquiry, caller);
  LvFinding *finding =
      region ? lv_inquiry_add(inquiry, LV_FINDING_IO, ticks,
                              _("I/O costs %s of the run, above all “%s” in “%s”."), share,
                              operation, region)
             : lv_inquiry_add(inquiry, LV_FINDING_IO, ticks,
                              _("I/O costs %s of the run, above all “%s”."), share, operation);
  finding->origin = lv_table_origin(table, 0);
  lv_finding_set_chart(finding, "io", "by=path");
}

void lv_detect_io(LvInquiry *inquiry) {
  const LvAccount *account = &inquiry->accounts[LV_ACCOUNT_IO];
  const double ticks = account->own + account->caused;
  if (!lv_inquiry_reaches(inquiry, ticks, LV_NOTABLE_SHARE))
    return;
  const LvRequest request = {
      .trace = inquiry->trace, .scope = &inquiry->whole, .cancellable = inquiry->cancellable};
  g_autoptr(LvTable) table = lv_io_measure(&request, LV_IO_BY_PATH, NULL, NULL);
  if (table && table->n_rows > 0)
    add_io(inquiry, table, ticks);
}

void lv_detect_startup(LvInquiry *inquiry) {
  g_auto(Claim) claim = {0};
  if (!claim_account(&claim, inquiry, LV_ACCOUNT_STARTUP, LV_LARGE_SHARE))
    return;
  const double at_end =
      (double)inquiry->waits->ticks[LV_WAIT_FINALIZE] / inquiry->times.useful->n_ranks;
  show_state(inquiry, &claim,
             lv_inquiry_add(
                 inquiry, LV_FINDING_STARTUP, claim.ticks,
                 at_end > claim.ticks / 2
                     ? _("Starting and ending MPI costs %s of the run, mostly because ranks that "
                         "finish early wait in “%s”.")
                     : _("Starting and ending MPI costs %s of the run, above all in “%s”."),
                 claim.share, claim.state));
}

void lv_detect_serial_sections(LvInquiry *inquiry) {
  if (!inquiry->times.regions.by_rank || isnan(inquiry->times.serial_loss))
    return;
  const double ticks = in_ticks(inquiry, fmin(inquiry->times.serial_loss, inquiry->times.idle)) -
                       inquiry->idle_in_io;
  if (!lv_inquiry_reaches(inquiry, ticks, LV_NOTABLE_SHARE))
    return;
  g_autofree char *share = lv_inquiry_dup_share(inquiry, ticks);
  LvFinding *finding =
      lv_inquiry_add(inquiry, LV_FINDING_SERIAL, ticks,
                     _("Serial sections cost %s of the run: outside parallel regions, the master "
                       "thread works while the others are idle."),
                     share);
  finding->origin.path = inquiry->accounts[LV_ACCOUNT_WORK].path;
  lv_finding_set_chart(finding, "efficiency", NULL);
}

/* What parallel regions lose, less all that other findings may claim of it. */
static void detect_idle_in_regions(LvInquiry *inquiry) {
  const double loss = in_ticks(inquiry, inquiry->times.region_loss);
  const double ticks = loss - inquiry->claimed_in_regions;
  if (!lv_inquiry_reaches(inquiry, ticks, LV_LARGE_SHARE))
    return;
  g_autofree char *share = lv_inquiry_dup_share(inquiry, loss);
  LvFinding *finding = lv_inquiry_add(
      inquiry, LV_FINDING_IDLE, ticks,
      _("During parallel regions, threads are without work for %s of the run."), share);
  lv_finding_set_chart(finding, "efficiency", NULL);
}

void lv_detect_idle_threads(LvInquiry *inquiry) {
  if (inquiry->times.regions.by_rank) {
    detect_idle_in_regions(inquiry);
    return;
  }
  g_auto(Claim) claim = {0};
  if (claim_account(&claim, inquiry, LV_ACCOUNT_IDLE, LV_LARGE_SHARE))
    show_state(inquiry, &claim,
               lv_inquiry_add(inquiry, LV_FINDING_IDLE, claim.ticks,
                              _("Idle states take %s of the run, above all “%s”."), claim.share,
                              claim.state));
}

void lv_detect_runtimes(LvInquiry *inquiry) {
  g_auto(Claim) claim = {0};
  if (!inquiry->times.regions.by_rank &&
      claim_account(&claim, inquiry, LV_ACCOUNT_RUNTIME, LV_LARGE_SHARE))
    show_state(
        inquiry, &claim,
        lv_inquiry_add(
            inquiry, LV_FINDING_RUNTIME, claim.ticks,
            _("Threads spend %s of the run in a runtime or in calls to an accelerator, above "
              "all in “%s”."),
            claim.share, claim.state));
}
