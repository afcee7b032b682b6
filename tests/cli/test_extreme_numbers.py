"""Times and numbers at the ends of their types still give the right values."""
import pytest
from harness import assert_refused, dump, paje, run, table, write

LIMIT = 2**62 - 1


@pytest.fixture
def trace_of(tmp_path):
    return lambda body, start=0: write(tmp_path / "run.paje", paje(body, start))


def test_the_longest_run_is_predicted_as_it_was(trace_of):
    trace = trace_of(f"PushState {-LIMIT} S a solve\nPopState {LIMIT} S a", -LIMIT)
    duration = table("whatif", trace)[0]
    assert duration["measured"] == duration["predicted"] == 2 * LIMIT


def test_a_prediction_from_before_zero_cannot_hide_its_overflow(trace_of):
    trace = trace_of("PushState -5 S a solve\nPopState 5 S a", -5)
    assert_refused(run("whatif", trace, *["--scale=solve=1e6"] * 3), 1, "longer")


def test_corrected_times_stop_at_the_limit(trace_of):
    trace = trace_of(f"""
        PushState 0 S b solve
        EndLink {LIMIT - 900} L 0 m b k
        StartLink {LIMIT - 100} L 0 m a k
        PopState {LIMIT} S b""")
    rows = dump(trace, "--clocks=corrected")
    assert rows["Link"][0][4] >= 0
    assert max(state[3] for state in rows["State"]) == LIMIT


def test_a_step_back_hides_no_record_after_its_containers_end(trace_of):
    trace = trace_of(f"""
        PushState {LIMIT} S a late
        PushState 1 S a early
        DestroyContainer 5 R a""")
    assert "already destroyed" in run("info", trace).stderr
    assert sorted(state[2:4] for state in dump(trace)["State"]) == [(1, 5), (LIMIT, LIMIT)]
