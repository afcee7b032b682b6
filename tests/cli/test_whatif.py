"""Replay against small cases worked out by hand, a simulator run twice, and real re-runs."""
import os
import random
from pathlib import Path

import pytest
from harness import assert_refused, generate, paje, run, table, write
from locales import speaking
from pytest import approx

TRACES = Path(os.environ["LOOMVIEW_SHARED"]) / "traces"
needs_shared = pytest.mark.skipif(not TRACES.is_dir(), reason="the shared traces are absent")


def predict(*arguments, column="predicted"):
    return {row["metric"]: None if row[column] is None else float(row[column])
            for row in table("whatif", *arguments)}


def duration(*arguments):
    return predict(*arguments)["duration"]


def call(rank, name, begin, end, inside=""):
    return f"PushState {begin} S {rank} {name}\n{inside}PopState {end} S {rank}\n"


def send(rank, begin, end, key, name="MPI_Send"):
    return call(rank, name, begin, end, f"StartLink {begin} L 0 m {rank} {key}\n")


def receive(rank, begin, end, key, name="MPI_Recv"):
    return call(rank, name, begin, end, f"EndLink {end} L 0 m {rank} {key}\n")


@pytest.fixture
def trace_of(tmp_path):
    return lambda *parts: write(tmp_path / "run.paje", paje("".join(parts)))


@pytest.fixture
def late_sender(trace_of):
    return trace_of(call("a", "solve", 0, 10), send("a", 10, 10, "k"), call("b", "solve", 0, 2),
                    receive("b", 2, 11, "k"), call("b", "output", 11, 14))


@pytest.mark.parametrize("options, length, wait", [
    ([], 14, 8),
    (["--scale=solve=0.5"], 9, 4),
    (["--scale=solve=0.5", "--containers=rank-0"], 9, 3),
    (["--scale=solve=0.1", "--on=node-0"], 6, 0),
    (["--scale=solve=6", "--on=rank-1"], 16, 0),
    (["--scale=solve=0.5", "--scale=sol*=0.5"], 6.5, 2),
    (["--scale=solve=0.5", "--from=6"], 12, 6),
    (["--scale=useful=2"], 27, 16),
    (["--scale=MPI_Recv=3"], 16, 8),
    (["--balance=solve"], 10, 0),
    (["--remove=output"], 11, 8),
    (["--remove=MPI_Recv"], 10, 0),
    (["--ideal-network"], 13, 8),
    (["--ideal-network", "--balance=solve", "--scale=output=2"], 12, 0)])
def test_a_late_sender(late_sender, options, length, wait):
    values = predict(late_sender, *options)
    assert (values["duration"], values["late_sender"]) == (length, wait)
    assert predict(late_sender, *options, column="measured")["late_sender"] == 8


def test_scaling_takes_in_the_work_within_but_not_mpi(trace_of):
    trace = trace_of(*(call(rank, "step", 0, 10, call(rank, "kernel", 2, 4) + call(
        rank, "MPI_Barrier", 4, 8, call(rank, "progress", 5, 6))) for rank in "ab"))
    assert duration(trace, "--scale=step=0.5") == 7
    assert duration(trace, "--scale=step=0.5", "--scale=kernel=0") == 6
    assert duration(trace, "--remove=MPI_Barrier") == 6
    assert duration(trace, "--remove=step") == 0


def test_gaps_between_calls_have_a_name(trace_of):
    trace = trace_of(*(call(rank, "MPI_Init", 0, 0) + call(rank, "MPI_Barrier", work, 9)
                       for rank, work in [("a", 8), ("b", 2)]))
    for name in "gaps", "useful":
        assert duration(trace, f"--scale={name}=0.5") == 5
        assert duration(trace, f"--balance={name}") == 6


def test_a_state_of_another_type(trace_of):
    trace = trace_of("PushState 2 P a setup\nPopState 6 P a\n", call("a", "solve", 0, 8),
                     call("a", "MPI_Finalize", 8, 9))
    assert duration(trace, "--scale=setup=0.5", "--scale=solve=0.5") == 4


def test_unequal_visits_are_balanced_between_collectives(trace_of):
    trace = trace_of(call("a", "solve", 0, 3), call("a", "solve", 3, 6),
                     call("a", "MPI_Barrier", 6, 6), call("a", "solve", 6, 8),
                     call("a", "MPI_Barrier", 8, 12), call("b", "solve", 0, 2),
                     call("b", "MPI_Barrier", 2, 6), call("b", "solve", 6, 12),
                     call("b", "MPI_Barrier", 12, 12))
    values = predict(trace, "--balance=solve")
    assert (values["duration"], values["wait_barrier"]) == (8, 0)
    assert "unequally often" in run("whatif", trace, "--balance=solve").stderr
    assert "two threads" in run("whatif", trace, "--balance=solve", "--on=rank-0").stderr


def test_a_transfer_hides_behind_work(trace_of):
    trace = trace_of(call("a", "pack", 0, 6), send("a", 6, 6, "k"), call("b", "MPI_Irecv", 0, 0),
                     call("b", "solve", 0, 5), receive("b", 5, 10, "k", "MPI_Wait"))
    assert duration(trace, "--remove=pack") == 5
    assert duration(trace, "--scale=pack=0.5") == 7


def test_a_cycle_is_reported(trace_of):
    trace = trace_of(call("a", "solve", 0, 2), receive("a", 2, 3, "x"), send("a", 3, 4, "y"),
                     call("b", "solve", 0, 2), receive("b", 2, 3, "y"), send("b", 3, 4, "x"))
    assert duration(trace, "--clocks=recorded") == 4
    assert duration(trace, "--clocks=recorded", "--scale=solve=0.5") == 3
    assert "cycle" in run("whatif", trace, "--scale=solve=0.5").stderr


def test_unmatched_messages_leave_their_waits_unknown(trace_of):
    trace = trace_of(send("a", 0, 1, "k"), call("b", "solve", 0, 2), call("b", "MPI_Recv", 2, 6))
    values = predict(trace, "--scale=solve=0.5", "--ideal-network")
    assert (values["duration"], values["late_sender"]) == (5, None)
    assert "replayed alone" in run("whatif", trace).stderr


@pytest.mark.parametrize("option, status, word", [
    ("--scale=slove=2", 1, "no state “slove”"), ("--balance=nothing", 1, "useful"),
    ("--balance=MPI_Recv", 1, "MPI call"), ("--on=rank-9", 1, "No container"),
    ("--scale=solve", 2, "solve=0.5"), ("--scale=solve=-1", 2, "factor"),
    ("--scale=solve=nan", 2, "factor"), ("--drop-messages=size", 2, "size<="),
    ("--drop-messages=rank<3", 2, "size<="), ("--drop-messages=size<", 2, "size<=")])
def test_refusals(late_sender, option, status, word):
    assert_refused(run("whatif", late_sender, option), status, word)


def test_a_size_may_have_the_decimal_comma_of_the_locale(late_sender):
    rule = "--drop-messages=size<=1,5k"
    assert_refused(run("whatif", late_sender, rule), 2, "size<=")
    assert run("whatif", late_sender, rule, env=speaking("de")).returncode == 0


def test_a_run_too_long_to_count_is_refused(late_sender):
    assert_refused(run("whatif", late_sender, *["--scale=solve=1e6"] * 3), 1, "longer")


def simulate(seed, change):
    """Ranks that work, pass on a message and sometimes meet. `change` maps a step's work."""
    rng = random.Random(seed)
    ranks = ["a", "b", "c", "d"]
    now = dict.fromkeys(ranks, 0)
    text = "CreateContainer 0 c R n0 rank-2\nCreateContainer 0 d R n1 rank-3\n"
    for step in range(30):
        for rank, work in zip(ranks, change([8 * rng.randint(1, 50) for _ in ranks])):
            text += call(rank, "solve", now[rank], now[rank] + work)
            now[rank] += work
        sender, receiver = rng.sample(ranks, 2)
        arrival = max(now[sender], now[receiver]) + 3
        text += send(sender, now[sender], now[sender], step)
        text += receive(receiver, now[receiver], arrival, step)
        now[receiver] = arrival
        if rng.random() < 0.2:
            end = max(now.values()) + 5
            text += "".join(call(rank, "MPI_Allreduce", now[rank], end) for rank in ranks)
            now = dict.fromkeys(ranks, end)
    return paje(text)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("options, change", [
    (["--balance=solve"], lambda works: [sum(works) // 4] * 4),
    (["--scale=solve=0.25", "--on=rank-0"], lambda works: [works[0] // 4, *works[1:]])])
def test_the_prediction_is_the_simulated_rerun(tmp_path, seed, options, change):
    before = write(tmp_path / "before.paje", simulate(seed, list))
    after = write(tmp_path / "after.paje", simulate(seed, change))
    assert predict(before, *options) == predict(after, column="measured")


def test_the_formats_agree(tmp_path_factory):
    first, *others = (
        duration(generate(tmp_path_factory.mktemp(name), "--records=2e4", "--format", name,
                          "--shape", "ring", "--slow-rank=1", name=file)[0],
                 "--scale=useful=0.5", "--on=rank-1")
        for name, file in [("paje", "run.paje"), ("otf2", "traces.otf2"), ("paraver", "run.prv")])
    assert others == [approx(first, rel=1e-3)] * 2


@needs_shared
@pytest.mark.parametrize("options", [["--balance=computing"],
                                     ["--scale=computing=0.666667", "--containers=rank-37"]])
def test_a_real_rerun(options):
    rerun = float(table("info", TRACES / "paje/halo40_fixed.paje")["duration"])
    assert duration(TRACES / "paje/halo40.paje", *options) == approx(rerun, rel=0.02)


@needs_shared
@pytest.mark.parametrize("rule, count", [
    ("size<1k", "0"), ("size>=0", "5,120"), ("size > 1 GiB", "0"), ("tag>=0", "0")])
def test_rules_choose_messages(rule, count):
    result = run("whatif", TRACES / "paje/halo40.paje", "--drop-messages", rule)
    assert f"dropped: {count}." in result.stderr.replace("5120", "5,120")


@needs_shared
def test_a_state_takes_in_the_teams_that_it_leads():
    trace = TRACES / "otf2/eztrace-hybrid-4x3"
    assert duration(trace, "--scale=Working=0.5") == approx(duration(trace, "--scale=useful=0.5"),
                                                            rel=0.01)


@needs_shared
def test_balancing_a_hybrid_run_hands_no_serial_work_to_workers():
    trace = TRACES / "otf2/eztrace-hybrid-4x3"
    before = predict(trace)["omp_barrier"]
    assert predict(trace, "--balance=useful")["omp_barrier"] < before / 20


@needs_shared
def test_balancing_allows_for_late_launches_and_late_workers():
    """Its ranks start up to 26 ms apart, and its workers wake up to 1.5 ms after the fork."""
    trace = TRACES / "paraver/extrae5_hybrid.prv"
    assert duration(trace, "--balance=useful", "--to=128ms") == approx(duration(trace), rel=0.002)
    values = predict(trace, "--balance=useful")
    assert values["duration"] < duration(trace)
    assert values["omp_barrier"] < 0.005


def test_a_late_launch_is_made_up_for_over_several_bursts(trace_of):
    trace = trace_of(*(call(rank, "setup", launch, launch + 1)
                       + call(rank, "MPI_Comm_rank", launch + 1, launch + 2)
                       + call(rank, "setup", launch + 2, 12) + call(rank, "MPI_Barrier", 12, 13)
                       for rank, launch in (("a", 0), ("b", 6))))
    values = predict(trace, "--balance=useful")
    assert (values["duration"], values["wait_barrier"]) == (13, 0)


@pytest.mark.parametrize("launch, length", [(0, 9), (4, 11), (6, 12)])
def test_balancing_gives_less_to_a_rank_that_is_launched_late(trace_of, launch, length):
    trace = trace_of(call("a", "setup", 0, 12), call("a", "MPI_Barrier", 12, 13),
                     call("b", "setup", launch, launch + 4),
                     call("b", "MPI_Barrier", launch + 4, 13))
    values = predict(trace, "--balance=useful")
    assert (values["duration"], values["wait_barrier"]) == (length, 0)
