"""Wait states against Scalasca, the generator's planted waits and brute force."""
import json
import os
import random
from collections import Counter, namedtuple
from decimal import Decimal as D
from pathlib import Path

import pytest
from harness import generate, output, paje, run, table, write

SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
KINDS = ["late_sender", "late_receiver", "wait_barrier", "wait_nxn", "late_broadcast",
         "early_reduce", "early_scan", "omp_barrier"]
FILES = {"paje": "run.paje", "otf2": "run.otf2", "paraver": "run.prv"}


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip("needs the shared traces")
    return SHARED / name


def by_kind(trace, *options):
    return {row["kind"]: row for row in table("waits", trace, *options)}


def near(expected, slack=1e-9):
    return pytest.approx(float(expected), rel=1e-3, abs=slack)


@pytest.mark.parametrize("name", [
    "casita-latesender-barrier", "motiv-allreduce-2comms", "motiv-mpi-pthread", "motiv-partdiff-7",
    "motiv-ssend-irecv", "pipit-pingpong-papi", "sstmacro-mpi-calls"])
def test_equal_to_scalasca(name):
    trace = shared(f"otf2/{name}")
    expected = json.loads((trace / "scalasca.json").read_text())
    totals = by_kind(trace, "--init-finalize")
    found = Counter()
    for row in table("waits", trace, "--by=container", "--init-finalize"):
        rank = next(int(part.split()[-1]) for part in row["container"].split("/") if "Rank" in part)
        found[row["kind"], rank] += row["time"]
        found["late_sender_wrong_order", rank] += row["wrong_order"]
    for kind in [*KINDS, "wait_finalize"]:
        assert float(totals[kind]["time"]) == near(expected[kind]), kind
    for kind in [*KINDS, "wait_finalize", "late_sender_wrong_order"]:
        assert [float(found[kind, rank]) for rank in range(expected["ranks"])] == [
            near(time) for time in expected["per_rank"][kind]], kind
    metrics = expected["all_metrics"]
    assert float(totals["late_sender"]["same_sender"]) == near(metrics.get("mpi_lswo_same", 0))
    assert float(totals["omp_barrier"]["implicit"]) == near(metrics.get("omp_ibarrier_wait", 0))


def test_halo_exchange_with_a_slow_rank():
    rows = by_kind(shared("paje/halo40.paje"))
    assert float(rows["late_sender"]["time"]) == near(2.6085)
    assert float(rows["wait_nxn"]["time"]) == near(10.3075)


def test_missing_receives_are_unknown_not_zero():
    trace = shared("otf2/eztrace-stencil-8-irecv")
    row = by_kind(trace)["late_sender"]
    assert (row["count"], row["time"]) == (None, None)
    result = run("waits", trace)
    assert "unknown" in next(line for line in result.stdout.splitlines() if "Late sender" in line)
    assert "records no message" in result.stdout + result.stderr


@pytest.mark.parametrize("shape", ["ring", "many", "overlap", "alltoall", "pipeline", "holdout"])
@pytest.mark.parametrize("form", FILES)
def test_planted_waits(tmp_path, shape, form):
    trace, truth = generate(tmp_path, "--shape", shape, "--format", form, "--ranks=9",
                            "--records=15000", "--slow-rank=4", name=FILES[form])
    assert truth["cause"]["container"] == "node-0/rank-4"
    rows = table("waits", trace, "--by=container")
    assert all(row["time"] is not None for row in rows)

    def figures(waits, skipped):
        return {(row["container"].split("rank-")[1].split("/")[0], row["kind"]):
                (row["count"], row["time"], row.get("wrong_order", 0))
                for row in waits if row["kind"] not in skipped}

    # A receive may chance to be posted during a send that did not wait for it.
    eager = set() if shape == "pipeline" else {"late_receiver"}
    assert figures(rows, eager) == figures(truth["waits"], eager) != {}
    assert sum(row["time"] for row in rows if row["kind"] in eager) < sum(
        row["time"] for row in truth["waits"]) / 1000


Call = namedtuple("Call", "rank caller name begin end")
N_RANKS = 4
COLLECTIVES = {"MPI_Barrier": "wait_barrier", "MPI_Allreduce": "wait_nxn", "MPI_Scan": "early_scan"}


class RandomRun:
    """Blocking messages, received in any order, and collectives, in whole seconds."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.clocks = [0] * N_RANKS
        self.lines, self.messages, self.meetings = [], [], []
        for _ in range(40):
            self.rng.choice([self.exchange, self.exchange, self.meet])()
        self.end = max(self.clocks)

    def call(self, rank, name, not_before=0):
        caller = self.rng.choice(["solve", "halo"])
        begin = self.clocks[rank] + self.rng.randint(2, 30)
        end = max(begin, not_before) + self.rng.randint(2, 12)
        self.clocks[rank] = end + 1
        self.lines += [(begin - 1, f"PushState {begin - 1} S r{rank} {caller}"),
                       (begin, f"PushState {begin} S r{rank} {name}"),
                       (end, f"PopState {end} S r{rank}"),
                       (end + 1, f"PopState {end + 1} S r{rank}")]
        return Call(rank, caller, name, begin, end)

    def exchange(self):
        pairs = [self.rng.sample(range(N_RANKS), 2) for _ in range(self.rng.randint(1, 6))]
        sends = [(self.call(sender, "MPI_Send"), receiver) for sender, receiver in pairs]
        self.rng.shuffle(sends)
        for send, receiver in sends:
            receive = self.call(receiver, "MPI_Recv", send.begin)
            key = len(self.messages)
            self.lines += [
                (send.begin + 0.5, f"StartLink {send.begin}.5 L 0 m r{send.rank} {key}"),
                (receive.end - 0.5, f"EndLink {receive.end - 1}.5 L 0 m r{receiver} {key}")]
            self.messages.append((send, receive))

    def meet(self):
        name = self.rng.choice(list(COLLECTIVES))
        last = max(self.clocks) + 30
        self.meetings.append([self.call(rank, name, last) for rank in range(N_RANKS)])

    def text(self):
        ranks = "".join(f"CreateContainer 0 r{i} R n0 p{i}\n" for i in range(N_RANKS))
        lines = "\n".join(line for _, line in sorted(self.lines, key=lambda line: line[0]))
        return paje(ranks + lines)

    def waits(self):
        """(call, kind, until, the sender of the first older message received later)"""
        for send, receive in self.messages:
            older = min(((later.begin, other.rank) for other, later in self.messages
                         if later.rank == receive.rank and later.begin > receive.begin
                         and other.begin < send.begin), default=None)
            order = older and ("same" if older[1] == send.rank else "other")
            yield receive, "late_sender", send.begin, order
            if receive.begin < send.end:
                yield send, "late_receiver", receive.begin, None
        for calls in self.meetings:
            for call in calls:
                awaited = calls[:call.rank + 1] if call.name == "MPI_Scan" else calls
                yield call, COLLECTIVES[call.name], max(other.begin for other in awaited), None


@pytest.mark.parametrize("grouping", ["kind", "container", "path"])
@pytest.mark.parametrize("seed", range(4))
def test_equal_to_brute_force(tmp_path, grouping, seed):
    simulated = RandomRun(seed)
    trace = write(tmp_path / "run.paje", simulated.text())
    rng = simulated.rng
    for attempt in range(5):
        begin, end = sorted(rng.sample(range(simulated.end), 2)) if attempt else (0, simulated.end)
        ranks = rng.sample(range(N_RANKS), N_RANKS - attempt % 3)
        expected = {}
        for call, kind, until, order in simulated.waits():
            time = min(until, end) - max(call.begin, begin)
            if time > 0 and call.rank in ranks:
                group = {"kind": kind, "container": f"node-0/p{call.rank}",
                         "path": f"{call.caller}/{call.name}"}[grouping]
                expected.setdefault((kind, group), []).append((time, order))
        rows = table("waits", trace, "--by", grouping, f"--from={begin}", f"--to={end}",
                     *(f"--containers=p{rank}" for rank in ranks))
        assert [row["time"] for row in rows] == sorted((row["time"] for row in rows), reverse=True)
        assert {(row["kind"], row[grouping]): (row["count"], row["time"], row["longest"],
                                               row["wrong_order"], row["same_sender"])
                for row in rows if row["count"]} == {
            key: (len(waits), sum(time for time, _ in waits), max(time for time, _ in waits),
                  sum(time for time, order in waits if order),
                  sum(time for time, order in waits if order == "same"))
            for key, waits in expected.items()}


def two_messages(tmp_path, completing):
    """Rank 0 sends at 3 and at 5; rank 1 completes both in one call, from 1 to 7."""
    return write(tmp_path / "run.paje", paje(f"""
        PushState 0 S b MPI_Irecv
        PopState 0.2 S b
        PushState 0.4 S b MPI_Irecv
        PopState 0.6 S b
        PushState 1 S b {completing}
        PushState 3 S a MPI_Send
        StartLink 3 L 0 m a k1
        PopState 4 S a
        PushState 5 S a MPI_Send
        StartLink 5 L 0 m a k2
        PopState 6 S a
        EndLink 6.5 L 0 m b k2
        EndLink 7 L 0 m b k1
        PopState 7 S b"""))


def test_waitall_waits_for_its_last_message_once(tmp_path):
    row = by_kind(two_messages(tmp_path, "MPI_Waitall"))["late_sender"]
    assert (row["count"], row["time"], row["wrong_order"]) == (1, 4, 0)


def test_a_test_never_waits(tmp_path):
    assert by_kind(two_messages(tmp_path, "MPI_Testall"))["late_sender"]["time"] == 0


def test_init_and_finalize_enter_no_total(tmp_path):
    trace = write(tmp_path / "run.paje", paje("""
        PushState 0 S a MPI_Init
        PushState 1.5 S b MPI_Init
        PopState 2 S a
        PopState 2 S b
        PushState 3 S b MPI_Finalize
        PushState 7 S a MPI_Finalize
        PopState 8 S a
        PopState 8 S b"""))
    assert {kind: row["time"] for kind, row in by_kind(trace).items()} == dict.fromkeys(KINDS, 0)
    rows = by_kind(trace, "--init-finalize")
    assert (rows["wait_init"]["time"], rows["wait_finalize"]["time"]) == (D("1.5"), 4)


def test_a_trace_without_communication_has_no_figures(tmp_path):
    trace = write(tmp_path / "run.paje", paje("PushState 0 S a solve\nPopState 1 S a"))
    assert table("waits", trace) == []


@pytest.mark.parametrize("grouping", ["kind", "container", "path"])
def test_figure_has_the_colour_of_late_senders(tmp_path, grouping):
    figure = tmp_path / "waits.svg"
    output("render", two_messages(tmp_path, "MPI_Waitall"), "--view=waits", "--by", grouping, "-o",
           figure)
    assert "rgb(76.07" in figure.read_text()


def test_tasks_in_a_barrier_are_no_wait(tmp_path):
    """Thread 1 enters at 10 and runs a task from 20 to 50; thread 2 enters at 70."""
    events = [(5, 1, 60000001, 3), (10, 1, 60000005, 1), (20, 1, 60000023, 1), (50, 1, 60000023, 0),
              (70, 2, 60000005, 1), (80, 1, 60000005, 0), (80, 2, 60000005, 0),
              (90, 1, 60000001, 0), (6, 1, 60000018, 1), (6, 2, 60000018, 1),
              (85, 1, 60000018, 0), (85, 2, 60000018, 0)]
    trace = write(tmp_path / "run.prv", "#Paraver (01/01/2024 at 12:00):100_ns:1(2):1:1(2:1)\n" +
                  "".join(f"2:{thread}:1:1:{thread}:{time}:{kind}:{value}\n"
                          for time, thread, kind, value in sorted(events)))
    assert by_kind(trace)["omp_barrier"]["time"] == D("30e-9")
    assert by_kind(trace, "--from=20ns", "--to=50ns")["omp_barrier"]["time"] == 0
