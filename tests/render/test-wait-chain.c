#include "analysis/findings/findings.h"
#include "analysis/waiting/wait-chain.h"
#include "sketch.h"

typedef struct {
  LvTrace *trace;
  const LvWaitStates *waits;
  LvId *ranks;
} Relay;

/* The first rank solves until 100. Each other waits for the one before it, packs for `packing`, and
 * sends on. */
static Relay make_relay(unsigned n_ranks, LvTime packing) {
  Sketch sketch = sketch_begin();
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", 0);
  const LvId pack = sketch_value(&sketch, sketch.state_type, "pack", 0);
  const LvId send = sketch_value(&sketch, sketch.state_type, "MPI_Send", 0);
  const LvId receive = sketch_value(&sketch, sketch.state_type, "MPI_Recv", 0);
  LvId *ranks = g_new(LvId, n_ranks);
  for (unsigned i = 0; i < n_ranks; i++) {
    g_autofree char *name = g_strdup_printf("rank-%u", i);
    ranks[i] = sketch_container(&sketch, LV_ROOT, name);
    sketch_call(&sketch, ranks[i], solve, 0, i == 0 ? 100 : 10);
  }
  LvTime sent = 100;
  for (unsigned i = 1; i < n_ranks; i++, sent += 4 + packing) {
    sketch_call(&sketch, ranks[i - 1], send, sent, sent + 2);
    sketch_call(&sketch, ranks[i], receive, 10, sent + 4);
    sketch_message(&sketch, ranks[i - 1], ranks[i], sent + 1, sent + 3);
    sketch_call(&sketch, ranks[i], pack, sent + 4, sent + 4 + packing);
  }
  LvTrace *trace = sketch_finish(&sketch);
  return (Relay){trace, lv_wait_states_get(trace, NULL, NULL), ranks};
}

static void clear_relay(Relay *relay) {
  lv_trace_unref(relay->trace);
  g_free(relay->ranks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relay, clear_relay)

static uint32_t receive_of(const Relay *relay, unsigned rank) {
  return relay->waits->graph->first_stop[relay->ranks[rank]];
}

static void assert_work(const Relay *relay, const LvWaitChain *chain, unsigned rank, LvTime to,
                        const char *path, LvTime excess) {
  g_autofree char *found = lv_trace_dup_call_path(relay->trace, chain->path);
  g_assert_cmpstr(found, ==, path);
  g_assert_cmpint(chain->excess, ==, excess);
  g_assert_cmpuint(chain->work.container, ==, relay->ranks[rank]);
  g_assert_cmpint(chain->work.from, ==, 0);
  g_assert_cmpint(chain->work.to, ==, to);
}

static void test_leads_through_all_waits(void) {
  const unsigned n_ranks = 5000;
  g_auto(Relay) relay = make_relay(n_ranks, 5);
  g_autoptr(LvWaitChain) chain = lv_wait_chain_new(relay.waits, receive_of(&relay, n_ranks - 1));
  g_assert_cmpuint(chain->stops->len, ==, n_ranks - 1);
  for (unsigned i = 0; i < chain->stops->len; i++)
    g_assert_cmpuint(g_array_index(chain->stops, uint32_t, i), ==,
                     receive_of(&relay, n_ranks - 1 - i));
  assert_work(&relay, chain, 0, 100, "solve", 90);
}

static void test_ends_where_work_outweighs_waiting(void) {
  g_auto(Relay) relay = make_relay(3, 200);
  g_autoptr(LvWaitChain) chain = lv_wait_chain_new(relay.waits, receive_of(&relay, 2));
  g_assert_cmpuint(chain->stops->len, ==, 1);
  assert_work(&relay, chain, 1, 304, "pack", 200);
}

static void test_critical_path_follows_the_relay(void) {
  g_auto(Relay) relay = make_relay(3, 5);
  const LvCriticalPath *path = lv_critical_path_get(relay.trace, NULL, NULL);
  const LvTime borders[] = {0, 100, 109, 118};
  g_assert_cmpuint(path->n_stretches, ==, 3);
  for (unsigned i = 0; i < 3; i++) {
    g_assert_cmpuint(path->stretches[i].container, ==, relay.ranks[i]);
    g_assert_cmpint(path->stretches[i].from, ==, borders[i]);
    g_assert_cmpint(path->stretches[i].to, ==, borders[i + 1]);
  }
}

static void test_evidence_blames_what_its_finding_does(void) {
  Sketch sketch = sketch_begin();
  const LvId read = sketch_value(&sketch, sketch.state_type, "prepare", 0);
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", 0);
  const LvId send = sketch_value(&sketch, sketch.state_type, "MPI_Send", 0);
  const LvId receive = sketch_value(&sketch, sketch.state_type, "MPI_Recv", 0);
  const LvId late = sketch_container(&sketch, LV_ROOT, "rank-0");
  const LvId early = sketch_container(&sketch, LV_ROOT, "rank-1");
  /* The one longest wait is not for the state that causes nearly all waiting. */
  for (LvTime step = 0, now = 0; step < 40; step++) {
    const LvTime sent = now + (step == 0 ? 200 : 100);
    sketch_call(&sketch, late, step == 0 ? read : solve, now, sent);
    sketch_call(&sketch, late, send, sent, sent + 4);
    sketch_call(&sketch, early, solve, now, now + 10);
    sketch_call(&sketch, early, receive, now + 10, sent + 4);
    sketch_message(&sketch, late, early, sent + 1, sent + 3);
    now = sent + 4;
  }
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvFindings) findings = lv_findings_new(trace, NULL, NULL);
  const LvFinding *finding = &g_array_index(findings->list, LvFinding, 0);
  g_assert_cmpuint(finding->origin.value, ==, solve);
  g_autoptr(LvWaitChain) chain =
      lv_wait_chain_new(lv_wait_states_get(trace, NULL, NULL), finding->stop);
  g_assert_cmpuint(trace->paths[chain->path].value, ==, solve);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/wait-chain/leads-through-all-waits", test_leads_through_all_waits);
  g_test_add_func("/wait-chain/ends-where-work-outweighs-waiting",
                  test_ends_where_work_outweighs_waiting);
  g_test_add_func("/wait-chain/critical-path", test_critical_path_follows_the_relay);
  g_test_add_func("/wait-chain/evidence", test_evidence_blames_what_its_finding_does);
  return g_test_run();
}
