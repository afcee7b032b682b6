"""Clock correction, against runs whose true times are known."""
import math
import os
import random
from collections import defaultdict
from pathlib import Path

import pytest
from harness import assert_refused, dump, generate, output, paje, run, table, write
from skewed_runs import LATENCY, simulate

PATTERNS = ["ring", "halo", "allreduce", "mixed", "pipeline", "farm"]
MICROSECOND = 1e-6
START = 10**10


def plant(n_ranks, seed, offset=0.0, drift=0.0, wobble=0.0):
    """A clock, and each rank's offset in nanoseconds and drift. The wobble is a sine's height."""
    chance = random.Random(seed)
    errors = [(chance.uniform(-offset, offset), chance.uniform(-drift, drift),
               chance.uniform(0, 6), chance.uniform(2e6, 2e7)) for _ in range(n_ranks)]

    def clock(rank, time):
        ahead, faster, phase, period = errors[rank]
        return time + ahead + faster * (time - START) + wobble * math.sin(phase + time / period)
    return clock, errors


def calls_of(rows):
    calls = defaultdict(list)
    for container, _, begin, end, _, _, name in rows["State"]:
        calls[container].append((name, begin, end))
    return calls


def assert_causal(trace, true):
    """Checks the corrected records themselves, and returns their calls beside the true ones."""
    rows = dump(trace, "--clocks=corrected")
    assert all(sent <= received for _, _, sent, received, *_ in rows["Link"])
    calls, true_calls = calls_of(rows), calls_of(dump(true))
    for container, own in calls.items():
        assert [call[0] for call in own] == [call[0] for call in true_calls[container]]
        times = [time for _, *span in own for time in span]
        assert times == sorted(times)
    reductions = ([call for call in own if call[0] == "MPI_Allreduce"] for own in calls.values())
    for instance in zip(*reductions, strict=True):
        assert max(call[1] for call in instance) <= min(call[2] for call in instance)
    assert table("clocks", trace, "--clocks=corrected")[0]["violations"] == 0
    return [pair for name in calls for pair in zip(calls[name], true_calls[name], strict=True)]


def largest_change(pairs):
    return max(abs(float((a[2] - a[1]) - (b[2] - b[1]))) for a, b in pairs)


def waiting(trace, *options):
    return sum(float(row["time"] or 0) for row in table("waits", trace, *options))


def both(folder, pattern, n_ranks, n_steps, seed, **errors):
    simulated = simulate(pattern, n_ranks, n_steps, seed)
    clock, planted = plant(n_ranks, seed, **errors)
    return (simulated.write(folder / "skewed.paje", clock), simulated.write(folder / "true.paje"),
            planted)


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("seed", range(3))
def test_offset_and_drift_are_removed(tmp_path, pattern, seed):
    skewed, true, _ = both(tmp_path, pattern, 8, 40, seed, offset=10.0**(7 + seed), drift=1e-4)
    report = table("clocks", skewed)[0]
    assert report["violations"] > 0
    assert report["left"] == 0
    assert largest_change(assert_causal(skewed, true)) < 10 * MICROSECOND
    assert waiting(skewed) == pytest.approx(waiting(true), rel=0.01)


@pytest.mark.parametrize("pattern", [*PATTERNS, "waitall"])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_clocks_that_wobble_are_mended(tmp_path, pattern, offset):
    skewed, true, _ = both(tmp_path, pattern, 8, 40, 5, offset=offset, wobble=30_000)
    assert table("clocks", skewed)[0]["left"] == 0
    assert largest_change(assert_causal(skewed, true)) < 150 * MICROSECOND
    assert waiting(skewed) == pytest.approx(waiting(true), rel=0.05)


@pytest.mark.parametrize("pattern", ["halo", "allreduce"])
def test_each_process_is_told_its_offset_and_drift(tmp_path, pattern):
    skewed, _, planted = both(tmp_path, pattern, 6, 60, 1, offset=1e8, drift=1e-4)
    rows = {int(row["container"].rpartition("-")[2]): row
            for row in table("clocks", skewed, "--by=container")}
    for rank, (ahead, faster, *_) in enumerate(planted):
        offset = float(rows[rank]["offset"] - rows[0]["offset"])
        drift = float(rows[rank]["drift_ppm"] - rows[0]["drift_ppm"])
        assert offset == pytest.approx((ahead - planted[0][0]) / 1e9, abs=30 * MICROSECOND)
        assert drift == pytest.approx((faster - planted[0][1]) * 1e6, abs=5)


@pytest.mark.parametrize("pattern", ["ring", "allreduce"])
def test_thousands_of_ranks(tmp_path, pattern):
    skewed, true, _ = both(tmp_path, pattern, 2000, 8, 2, offset=1e9, drift=2e-5)
    assert table("clocks", skewed, "--clocks=corrected")[0]["violations"] == 0
    assert waiting(skewed) == pytest.approx(waiting(true), rel=0.05)


def test_one_late_record_moves_little_else(tmp_path):
    simulated = simulate("halo", 6, 40, 3)
    true = simulated.write(tmp_path / "true.paje")
    _, sent, *_ = next(link for link in simulated.links[200:] if link[0] == 2)

    def hiccup(rank, time):
        return time + (2 * LATENCY if rank == 2 and sent - 1000 < time < sent + 100_000 else 0)
    skewed = simulated.write(tmp_path / "skewed.paje", hiccup)
    assert 0 < table("clocks", skewed)[0]["largest_shift"] < 10 * MICROSECOND
    assert largest_change(assert_causal(skewed, true)) < 10 * MICROSECOND


def test_equal_times_are_left_alone(tmp_path):
    trace = write(tmp_path / "run.paje", paje("""
        PushState 1 S b MPI_Recv
        PushState 2 S a MPI_Send
        StartLink 2 L 0 m a k
        PopState 2 S a
        EndLink 2 L 0 m b k
        PopState 2 S b"""))
    report = table("clocks", trace)[0]
    assert (report["checked"], report["violations"], report["largest_shift"]) == (1, 0, 0)
    assert output("dump", trace, "--clocks=corrected") == output("dump", trace)
    assert "clocks" not in run("waits", trace).stderr


def test_messages_outside_calls(tmp_path):
    """Each is answered at the very time at which it comes."""
    trace = write(tmp_path / "run.paje", paje("""
        StartLink 10 L 0 m a k1
        EndLink 8 L 0 m b k1
        StartLink 8 L 0 m b k2
        EndLink 10 L 0 m a k2
        StartLink 20 L 0 m a k3
        EndLink 17 L 0 m b k3
        StartLink 17 L 0 m b k4
        EndLink 20 L 0 m a k4"""))
    assert table("clocks", trace)[0]["violations"] == 2
    links = dump(trace, "--clocks=corrected")["Link"]
    assert [link[4] for link in links] == [0] * 4


def test_threads_share_a_clock(tmp_path):
    """Only the first thread of the late process communicates."""
    trace = write(tmp_path / "run.paje", paje("""
        DefineContainerType T R Thread
        DefineStateType U T Work
        DefineLinkType M 0 T T Post
        CreateContainer 0 a0 T a sender
        CreateContainer 0 b0 T b receiver
        CreateContainer 0 b1 T b worker
        PushState 4 U b0 MPI_Recv
        PushState 4 U b1 compute
        PushState 9 U a0 MPI_Send
        StartLink 9 M 0 m a0 k
        PopState 9 U a0
        EndLink 6 M 0 m b0 k
        PopState 6 U b0
        PopState 6 U b1"""))
    assert {row["container"] for row in table("clocks", trace, "--by=container")} == {
        "node-0/rank-0", "node-1/rank-1"}
    calls = calls_of(dump(trace, "--clocks=corrected"))
    assert calls["worker"][0][1:] == calls["receiver"][0][1:]
    assert calls["receiver"][0][2] >= calls["sender"][0][1]


def test_a_cycle_is_reported(tmp_path):
    """Each receives, before it sends, what the other sends."""
    body = "".join(f"""
        PushState 1 S {own} MPI_Recv
        EndLink 2 L 0 m {own} {other}
        PopState 2 S {own}
        PushState 3 S {own} MPI_Send
        StartLink 3 L 0 m {own} {own}
        PopState 4 S {own}""" for own, other in ("ab", "ba"))
    trace = write(tmp_path / "run.paje", paje(body))
    report = table("clocks", trace)[0]
    assert (report["violations"], report["left"]) == (2, 1)
    assert "cycle" in run("waits", trace).stderr


def test_each_command_has_its_default_and_says_so(tmp_path):
    skewed, true, _ = both(tmp_path, "halo", 4, 10, 0, offset=1e8)
    assert run("waits", skewed).stderr.count("times are corrected") == 1
    assert "as recorded" in run("waits", skewed, "--clocks=recorded").stderr
    assert waiting(skewed, "--clocks=recorded") != pytest.approx(waiting(true), rel=0.01)
    assert waiting(skewed, "--from=0%", "--to=100%") == waiting(skewed)
    assert "corrected" not in run("profile", skewed).stderr
    assert "times are corrected" in run("profile", skewed, "--clocks=corrected").stderr
    assert output("dump", skewed) == output("dump", skewed, "--clocks=recorded")
    assert table("info", skewed, "--clocks=corrected")["problems"] == [
        problem for problem in table("info", skewed)["problems"] if problem["kind"] != "clock_skew"]
    assert_refused(run("dump", skewed, "--clocks=right"), 2, "--clocks", "recorded, corrected")


def test_render_takes_either_times(tmp_path):
    skewed, *_ = both(tmp_path, "halo", 4, 10, 0, offset=1e8)
    pictures = []
    for options in ([], ["--clocks=recorded"], ["--clocks=corrected"]):
        output("render", skewed, "-o", tmp_path / "a.png", *options)
        pictures.append((tmp_path / "a.png").read_bytes())
    assert pictures[0] == pictures[1] != pictures[2]


def test_a_chart_covers_the_whole_corrected_run(tmp_path):
    skewed, *_ = both(tmp_path, "halo", 4, 10, 1, offset=1e9)
    pictures = []
    for options in ([], ["--clocks=corrected"]):
        result = run("render", skewed, "--view=waits", "-o", tmp_path / "a.png", *options)
        assert "times are corrected" in result.stderr
        pictures.append((tmp_path / "a.png").read_bytes())
    assert pictures[0] == pictures[1]


def test_a_real_run_with_unaligned_clocks_has_the_same_cause():
    folder = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces" / "otf2"
    skewed, aligned = folder / "eztrace-stencil-8-skewed", folder / "eztrace-stencil-8"
    if not skewed.exists():
        pytest.skip("needs the shared traces")
    assert table("clocks", skewed)[0]["violations"] > 0
    assert table("clocks", skewed, "--clocks=corrected")[0]["violations"] == 0
    causes = [table("causes", trace)[0] for trace in (skewed, aligned)]
    assert len({(cause["container"], cause["path"]) for cause in causes}) == 1


@pytest.mark.parametrize("shape", ["ring", "alltoall", "pipeline"])
def test_a_skewed_paraver_trace(tmp_path, shape):
    true, _ = generate(tmp_path, "--shape", shape, "--format=paraver", "--ranks=6",
                       "--records=9000", "--slow-rank=4", name="true.prv")
    # For each kind of record: the field of a task, and those of its times.
    fields = {"1": [(3, [5, 6])], "2": [(3, [5])], "3": [(3, [5, 6]), (9, [11, 12])]}
    head, records = [], []
    for line in true.read_text().splitlines():
        record = line.split(":")
        for task, times in fields.get(record[0], []):
            for time in times:
                record[time] = str(int(record[time]) + int(record[task]) * 5 % 7 * 3_000_000)
        (records if record[0] in fields else head).append(record)
    records.sort(key=lambda record: int(record[5]))
    text = "".join(":".join(line) + "\n" for line in head + records)
    skewed = write(tmp_path / "skewed.prv", text)
    for suffix in (".pcf", ".row"):
        skewed.with_suffix(suffix).write_text(true.with_suffix(suffix).read_text())
    assert table("clocks", skewed)[0]["violations"] > 0
    assert table("clocks", skewed, "--clocks=corrected")[0]["violations"] == 0
    assert waiting(skewed) == pytest.approx(waiting(true), rel=0.05)
    if shape == "pipeline":
        late = [{row["kind"]: row["time"] for row in table("waits", trace)}["late_receiver"]
                for trace in (skewed, true)]
        assert float(late[0]) == pytest.approx(float(late[1]), rel=0.02)
    assert table("causes", skewed)[0]["container"] == table("causes", true)[0]["container"]


def test_ranks_that_keep_their_own_pace_are_not_taken_for_skewed(tmp_path):
    apart = simulate("allreduce", 4, 30, 0)
    apart.calls[2:] = simulate("allreduce", 4, 30, 1).calls[2:]
    trace = apart.write(tmp_path / "run.paje")
    assert table("clocks", trace)[0]["violations"] == 0
    assert {row["kind"]: row["time"] for row in table("waits", trace)}["wait_nxn"] is None
