"""Delay costs and the critical path against brute force, planted causes and Scalasca."""
import json
import os
import random
import re
from collections import Counter, namedtuple
from pathlib import Path

import pytest
from harness import generate, output, paje, run, table, write

SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
GAP, REST = "(between calls)", "(unattributed)"
FORMATS = {"paje": "run.paje", "otf2": "run.otf2", "paraver": "run.prv"}


def shared(pattern):
    return next(SHARED.glob(pattern), None) or pytest.skip("needs the shared traces")


def total(rows, column):
    return sum(row[column] or 0 for row in rows)


def causes(trace, *options, by="both"):
    """The rows, once they are seen to add up to the waiting."""
    rows = table("causes", trace, f"--by={by}", *options)
    waiting = total(table("waits", trace, *options), "time")
    digits = 0 if trace.suffix != ".otf2" else 1e-9 * (len(rows) + 8)
    assert abs(total(rows, "total") - waiting) <= digits
    assert all(abs(row["short"] + row["long"] - row["total"]) <= digits for row in rows)
    assert [row["total"] for row in rows] == sorted((row["total"] for row in rows), reverse=True)
    return rows


def rank_of(row):
    return int(re.search(r"(?:[Rr]ank[ -]|P#)(\d+)", row["container"])[1])


def sums(rows, column, key=lambda row: (rank_of(row), row["path"])):
    result = Counter()
    for row in rows:
        if row.get("path") != REST:
            result[key(row)] += float(row[column])
    return result


def assert_close(ours, theirs, tolerance):
    for key in {*ours, *theirs}:
        assert ours[key] == pytest.approx(theirs[key], abs=tolerance), key


Wait = namedtuple("Wait", "rank begin end late")


class Run:
    """A random program in whole seconds, with what each rank did in every second of it."""

    def __init__(self, seed, n_ranks, n_steps, barriers):
        self.rng = random.Random(seed)
        self.seconds = [[] for _ in range(n_ranks)]  # a call path, or the Wait
        self.lines = [(0, f"CreateContainer 0 r{i} R n0 rank-{i + 2}") for i in range(n_ranks)]
        self.waits, self.syncs = [], []
        for rank in range(n_ranks):
            self.call(rank, "setup", 1)
        for step in range(n_steps):
            if self.rng.random() < barriers:
                self.barrier()
            else:
                self.message(*self.rng.sample(range(n_ranks), 2), step)
        for rank in range(n_ranks):
            self.call(rank, "finish", 1)
        while len({len(seconds) for seconds in self.seconds}) < n_ranks:
            self.call(self.rng.randrange(n_ranks), "finish", 1)

    def call(self, rank, name, length, wait=None, record=None):
        begin = len(self.seconds[rank])
        if wait:
            self.waits.append(wait)
            self.seconds[rank] += [wait] * (wait.end - begin)
        self.seconds[rank] += [name] * length
        end = len(self.seconds[rank])
        if name != GAP:
            self.lines += [(begin, f"PushState {begin} S r{rank} {name}"),
                           *([record] if record else []), (end, f"PopState {end} S r{rank}")]
        return end

    def work(self, rank):
        for _ in range(self.rng.randint(1, 3)):
            self.call(rank, self.rng.choice(["solve", "pack", "mesh", GAP]), self.rng.randint(1, 6))
        return len(self.seconds[rank])

    def message(self, sender, receiver, key):
        sent, posted = self.work(sender), self.work(receiver)
        left = self.call(sender, "MPI_Isend", self.rng.randint(1, 3),
                         record=(sent, f"StartLink {sent} L 0 m r{sender} {key}"))
        length = self.rng.randint(1, 3)
        end = max(sent, posted) + length
        self.call(receiver, "MPI_Recv", length,
                  Wait(receiver, posted, sent, sender) if sent > posted else None,
                  (end, f"EndLink {end} L 0 m r{receiver} {key}"))
        if sent > posted:
            self.syncs.append(({sender, receiver}, min(left, end)))

    def barrier(self):
        ranks = range(len(self.seconds))
        begins = [self.work(rank) for rank in ranks]
        late = begins.index(max(begins))
        begins[late] = self.call(late, "solve", 1)
        ends = [self.call(rank, "MPI_Barrier", self.rng.randint(1, 3),
                          Wait(rank, begins[rank], begins[late], late) if rank != late else None)
                for rank in ranks]
        self.syncs.append((set(ranks), min(ends)))

    def write(self, path):
        lines = sorted(self.lines, key=lambda line: line[0])
        return write(path, paje("\n".join(line for _, line in lines)))

    def costs(self, counts=lambda rank, second: True):
        short, long, caused = Counter(), Counter(), Counter()
        for wait in sorted(self.waits, key=lambda wait: -wait.end):
            opening = max((time for ranks, time in self.syncs
                           if {wait.rank, wait.late} <= ranks and time <= wait.begin), default=0)
            early = Counter(self.seconds[wait.rank][opening:wait.begin])
            excess = Counter(self.seconds[wait.late][opening:wait.end]) - early
            own = sum(counts(wait.rank, second) for second in range(wait.begin, wait.end))
            for what, length in excess.items():
                share = length / excess.total()
                if isinstance(what, Wait):
                    caused[what] += share * (own + caused[wait])
                else:
                    short[wait.late + 2, what] += share * own
                    long[wait.late + 2, what] += share * caused[wait]
        return short, long

    def critical_path(self):
        rank = max(range(len(self.seconds)), key=lambda rank: len(self.seconds[rank]))
        times = Counter()
        for second in reversed(range(len(self.seconds[rank]))):
            while isinstance(self.seconds[rank][second], Wait):
                rank = self.seconds[rank][second].late
            times[rank + 2, self.seconds[rank][second]] += 1
        return times


# Many ranks without barriers make long intervals, which are not read call by call.
@pytest.mark.parametrize("seed, n_ranks, n_steps, barriers", [
    (1, 2, 200, 0.1), (2, 3, 300, 0), (3, 5, 300, 0.2), (4, 8, 400, 0.02), (5, 24, 2000, 0)])
def test_random_runs_equal_brute_force(tmp_path, seed, n_ranks, n_steps, barriers):
    program = Run(seed, n_ranks, n_steps, barriers)
    trace = program.write(tmp_path / "run.paje")
    length = max(map(len, program.seconds))
    begin, end = length // 3, length // 2
    for options, counts in [
            ([], lambda rank, second: True),
            ([f"--from={begin}", f"--to={end}"], lambda rank, second: begin <= second < end),
            (["--containers=rank-3"], lambda rank, second: rank == 1)]:
        rows = causes(trace, *options)
        for column, expected in zip(["short", "long"], program.costs(counts)):
            assert_close(sums(rows, column), expected, 1e-5)
        assert [row["total"] for row in rows if row["path"] == REST] == [0]

    rows = table("critical-path", trace, "--by=container")
    assert sums(rows, "time") == program.critical_path()
    on_path = sums(rows, "time", lambda row: row["path"])
    work = Counter(what for seconds in program.seconds for what in seconds)
    imbalance = Counter({path: max(0, on_path[path] - work[path] / n_ranks) for path in on_path})
    for listed in rows, table("critical-path", trace):
        assert_close(sums(listed, "imbalance", lambda row: row["path"]), imbalance, 1e-6)
    part = table("critical-path", trace, f"--from={begin}", f"--to={end}")
    assert total(part, "time") == end - begin


def test_groups_add_up_the_same_costs(tmp_path):
    trace = Run(6, 4, 100, 0.1).write(tmp_path / "run.paje")
    rows = causes(trace)
    for by in "container", "path":
        grouped = causes(trace, by=by)
        assert list(grouped[0]) == [by, "short", "long", "total"]
        assert grouped.pop()[by] == REST
        assert_close(sums(grouped, "long", lambda row: row[by]),
                     sums(rows, "long", lambda row: row[by]), 1e-9)
    assert "Between calls" in output("causes", trace)


def test_threads_do_not_change_the_result(tmp_path):
    trace, _ = generate(tmp_path, "--shape=alltoall", "--ranks=16", "--records=400000")
    for command in "causes", "critical-path":
        assert len({output(command, trace, "--format=csv", env={"LOOMVIEW_THREADS": threads})
                    for threads in "125"}) == 1


@pytest.mark.parametrize("clocks", ["recorded", "corrected"])
@pytest.mark.parametrize("seed", range(4))
def test_messages_matched_at_random_make_cycles_that_end(tmp_path, seed, clocks):
    rng = random.Random(seed)
    lines = []
    for sender, receiver in "ab", "ba":
        for step, key in enumerate(rng.sample(range(40), 40)):
            time = 10 * step
            lines += [(time, f"PushState {time} S {receiver} MPI_Recv"),
                      (time + 4, f"EndLink {time + 4} L 0 m {receiver} {sender}{key}"),
                      (time + 4, f"PopState {time + 4} S {receiver}"),
                      (time + 6, f"PushState {time + 6} S {sender} MPI_Send"),
                      (time + 6, f"StartLink {time + 6} L 0 m {sender} {sender}{step}"),
                      (time + 7, f"PopState {time + 7} S {sender}")]
    trace = write(tmp_path / "cycles.paje",
                  paje("\n".join(line for _, line in sorted(lines, key=lambda line: line[0]))))
    rows = causes(trace, f"--clocks={clocks}")
    assert rows and all(row["short"] >= 0 and row["long"] >= 0 for row in rows)
    duration = table("info", trace, f"--clocks={clocks}")["duration"]
    assert 0 < total(table("critical-path", trace, f"--clocks={clocks}"), "time") <= duration


def test_a_trace_without_messages_says_so(tmp_path):
    trace = write(tmp_path / "alone.paje", paje("PushState 0 S a solve\nPopState 3 S a"))
    assert table("causes", trace) == []
    assert "tells nothing about waiting" in run("causes", trace).stderr
    assert table("critical-path", trace) == [{"path": "solve", "time": 3, "imbalance": 0}]


@pytest.mark.parametrize("start, is_noted", [(0.25, False), (5, True)])
def test_start_up_outside_the_critical_path_is_noted(tmp_path, start, is_noted):
    calls = [("read_input", 0, start), ("MPI_Init", start, 6), ("solve", 6, 9.9),
             ("MPI_Finalize", 9.9, 10)]
    trace = write(tmp_path / "late.paje", paje("\n".join(
        f"PushState {begin} S {rank} {name}\nPopState {end} S {rank}"
        for name, begin, end in calls for rank in "ab")))
    assert {row["path"] for row in table("critical-path", trace)} == {"MPI_Init", "solve"}
    assert ("outside that, 51" in run("critical-path", trace).stderr) == is_noted


def test_the_planted_slow_rank_is_the_cause_in_every_format(tmp_path):
    found = []
    for name, file in FORMATS.items():
        trace, _ = generate(tmp_path, f"--format={name}", "--ranks=8", "--records=20000",
                            "--slow-rank=5", name=file)
        rows = causes(trace, by="container")
        assert re.search(r"rank-5$|Rank 5|\.6\.1$", rows[0]["container"])
        assert rows[0]["total"] > total(rows, "total") * 9 / 10
        longest = table("critical-path", trace, "--by=container")[0]
        assert longest["container"] == rows[0]["container"]
        found.append((float(rows[0]["total"]), float(longest["imbalance"])))
    assert found[1:] == [pytest.approx(found[0], rel=1e-3)] * 2


def test_halo_exchange():
    trace = shared("paje/halo40.paje")
    rows = causes(trace)
    assert (rows[0]["container"], rows[0]["path"]) == ("rank-37", "computing")
    assert float(rows[0]["total"]) == pytest.approx(12.325, rel=1e-3)
    assert float(total(rows, "short")) == pytest.approx(0.7641, rel=1e-2)
    assert float(total(rows, "long")) == pytest.approx(12.1519, rel=1e-3)
    path = table("critical-path", trace, "--by=container")
    assert total(path, "time") == table("info", trace)["duration"]
    assert path[0]["container"] == "rank-37"
    assert [float(path[0]["time"]), float(path[0]["imbalance"])] == pytest.approx([0.6135, 0.2013],
                                                                                  abs=1e-4)


@pytest.mark.parametrize("pattern, rank, path", [
    ("otf2/eztrace-stencil-8/*.otf2", 2, "Working/timestep/compute"),
    ("otf2/eztrace-stencil-8-skewed/*.otf2", 2, "Working/timestep/compute"),
    ("otf2/eztrace-stencil-8-irecv/*.otf2", 2, "Working/timestep/compute"),
    ("paje/smpi_computing.trace", 5, "computing"),
    *((f"paje/smpi_{name}.trace", 5, GAP)
      for name in ["plain", "basic", "group", "internals", "platform", "sizes"])])
def test_the_slow_rank_of_a_real_run(pattern, rank, path):
    trace = shared(pattern)
    rows = causes(trace)
    assert rows[0]["total"] > total(rows, "total") * 8 / 10
    for row in rows[0], table("critical-path", trace, "--by=container")[0]:
        assert (rank_of(row), row["path"]) == (rank, path)


def test_a_barrier_that_tasks_split_has_causes():
    rows = causes(shared("otf2/casita-xeonphi/*.otf2"))
    assert next(row["total"] for row in rows if row["path"] == REST) < total(rows, "total") / 1000


class Comparison:
    def __init__(self, name):
        trace = shared(f"otf2/{name}/*.otf2")
        self.theirs = json.loads((trace.parent / "scalasca.json").read_text())
        self.metrics = Counter(self.theirs["all_metrics"])
        self.costs = causes(trace)
        self.path = table("critical-path", trace, "--by=container")
        self.waiting = float(total(self.costs, "total"))
        self.their_costs = self.theirs["delay_short"] + self.theirs["delay_long"]

    def top(self, entries, n=None):
        """Scalasca puts the program's name above a call path, where the trace records one."""
        paths = {row["path"] for row in self.costs + self.path}
        return {(entry["rank"], path if (path := entry["callpath"]) in paths
                 else path.partition("/")[2]): entry["seconds"] for entry in entries[:n]}

    def by_rank(self, *metrics):
        return Counter(dict(enumerate(map(sum, zip(*map(self.theirs["per_rank"].get, metrics))))))


@pytest.mark.parametrize("name, n_leading, tolerance", [
    ("casita-latesender-barrier", 5, 1e-5), ("motiv-allreduce-2comms", 5, 0.05),
    ("pipit-pingpong-papi", 1, 1e-5), ("sstmacro-mpi-calls", 5, 5e-3)])
def test_the_leading_causes_are_scalascas(name, n_leading, tolerance):
    both = Comparison(name)
    theirs = both.top(both.theirs["top_delays"]["total"], n_leading)
    ours = dict(sums(both.costs, "total").most_common(n_leading))
    assert list(ours) == list(theirs)
    assert ours == pytest.approx(theirs, rel=tolerance, abs=2e-9)


@pytest.mark.parametrize("name", ["casita-latesender-barrier", "motiv-allreduce-2comms",
                                  "motiv-ssend-irecv"])
def test_each_ranks_costs_are_scalascas(name):
    both = Comparison(name)
    for column in "short", "long":
        assert_close(sums(both.costs, column, rank_of), both.by_rank(f"delay_{column}"), 5e-9)


@pytest.mark.parametrize("name", [
    "casita-latesender-barrier", "motiv-allreduce-2comms", "motiv-mpi-pthread", "motiv-partdiff-7",
    "motiv-ssend-irecv", "pipit-pingpong-papi", "sstmacro-mpi-calls"])
def test_the_critical_path_is_scalascas_but_for_the_time_between_calls(name):
    both = Comparison(name)
    in_calls = [row for row in both.path if row["path"] != GAP]
    between = float(total(both.path, "time") - total(in_calls, "time"))
    # Scalasca books the start and end of a team's threads in the parallel region.
    is_hybrid = "omp_fork" in both.metrics
    assert float(total(in_calls, "time")) + is_hybrid * between == pytest.approx(
        both.theirs["critical_path"], abs=5e-8)
    assert float(total(in_calls, "imbalance")) == pytest.approx(
        both.theirs["critical_path_imbalance"], rel=0.02 if is_hybrid else 1e-4, abs=5e-9)
    theirs = both.top(both.theirs["top_critical_path"])
    assert dict(sums(in_calls, "time").most_common(5)) == pytest.approx(theirs, rel=1e-5, abs=2e-9)


def test_scalasca_drops_the_completion_of_a_send_that_waited():
    both = Comparison("pipit-pingpong-papi")
    lost = both.metrics["mpi_latereceiver"] - both.metrics["delay_latereceiver"]
    assert lost == pytest.approx(32.2e-6, abs=1e-7)
    assert both.waiting - both.their_costs == pytest.approx(lost, abs=5e-9)
    ours = sums(both.costs, "total")
    for key, seconds in both.top(both.theirs["top_delays"]["total"]).items():
        assert ours[key] == pytest.approx(seconds, abs=2e-9)
    surplus = sums(both.costs, "total", rank_of)[0] - both.by_rank("delay_short")[0]
    assert lost == pytest.approx(surplus, abs=5e-8)
    assert surplus < ours[0, "int main(int, char**)/MPI_Send"] < 40e-6


def test_scalasca_blames_nothing_between_calls():
    both = Comparison("sstmacro-mpi-calls")
    between = sums(both.costs, "total", lambda row: row["path"])[GAP]
    assert between == pytest.approx(0.53e-3, abs=1e-5)
    assert 0 < both.waiting - both.their_costs < between
    assert_close(sums(both.costs, "total", rank_of), both.by_rank("delay_short", "delay_long"),
                 between)


def test_scalasca_adds_costs_for_idle_threads():
    both = Comparison("motiv-mpi-pthread")
    assert both.costs == []
    assert both.their_costs == both.metrics["delay_ompidle"]

    both = Comparison("motiv-partdiff-7")
    idle = both.metrics["delay_ompidle"] + both.metrics["delay_ompidle_longterm"]
    # In a collective it passes on nothing for the rank that was last in step with the late one by a
    # message. So the short-term costs agree, and the long-term ones lack that part.
    lost = (both.metrics["mpi_wait_nxn"] - both.metrics["delay_n2n"]
            - both.metrics["delay_n2n_longterm"])
    assert float(total(both.costs, "short")) == pytest.approx(
        both.theirs["delay_short"] - both.metrics["delay_ompidle"], abs=5e-4)
    assert [idle, lost] == pytest.approx([15.72, 0.154], abs=1e-3)
    assert both.their_costs - idle + lost == pytest.approx(both.waiting, abs=1e-3)
    ours = sums(both.costs, "total").most_common(4)
    assert {key for key, _ in ours} == set(both.top(both.theirs["top_delays"]["total"], 4))
    assert [key for key, _ in sums(both.costs, "short").most_common(4)] == list(
        both.top(both.theirs["top_delays"]["short"], 4))
