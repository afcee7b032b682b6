"""I/O from state names against brute force, and from the records of real traces."""
import os
import random
from collections import Counter
from decimal import Decimal as D
from pathlib import Path

import pytest
from PIL import Image
from harness import SMALL_RUN, output, paje, run, table, write

SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
OPERATIONS = ["H5Dwrite", "write", "fsync", "close"]
RANKS = {"a": "node-0/rank-0", "b": "node-1/rank-1"}
LENGTH = 600


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip("needs the shared traces")
    return SHARED / name


@pytest.fixture(scope="module")
def nested(tmp_path_factory):
    """A trace, its calls, and each rank's stack in each second."""
    rng = random.Random(8)
    lines, calls, stacks = [], [], {rank: [] for rank in RANKS}
    for rank in RANKS:
        stack = []
        for time in range(LENGTH + 1):
            while stack and (time == LENGTH or rng.random() < 0.3):
                calls.append((rank, tuple(name for name, _ in stack), stack.pop()[1], time))
                lines.append((time, f"PopState {time} S {rank}"))
            while time < LENGTH and len(stack) < 4 and (
                    time == 0 and not stack or rng.random() < 0.3):
                stack.append((rng.choice(OPERATIONS + ["dump", "solve", "MPI_Barrier"]), time))
                lines.append((time, f"PushState {time} S {rank} {stack[-1][0]}"))
            stacks[rank].append([name for name, _ in stack])
    body = "\n".join(line for _, line in sorted(lines, key=lambda line: line[0]))
    return write(tmp_path_factory.mktemp("io") / "run.paje", paje(body)), calls, stacks


def innermost_operation(stack):
    depths = [depth for depth, name in enumerate(stack) if name in OPERATIONS]
    return tuple(stack[:depths[-1] + 1]) if depths else None


@pytest.mark.parametrize("grouping", ["operation", "container", "path"])
def test_names_equal_brute_force(nested, grouping):
    trace, calls, stacks = nested
    rng = random.Random(grouping)

    def key(rank, path):
        groups = {"operation": path[-1], "container": RANKS[rank], "path": "/".join(path)}
        return path[-1], groups[grouping]

    for _ in range(6):
        begin, end = sorted(rng.sample(range(LENGTH), 2))
        counts = Counter(key(rank, path) for rank, path, start, stop in calls
                         if path[-1] in OPERATIONS and start < end and stop > begin)
        times = Counter(key(rank, path) for rank in RANKS
                        for path in map(innermost_operation, stacks[rank][begin:end]) if path)
        rows = table("io", trace, f"--from={begin}", f"--to={end}", "--by", grouping)
        assert {(row["operation"], row[grouping]): (row["calls"], row["time"]) for row in rows} == {
            each: (counts[each], times[each]) for each in counts}
        assert {(row["bytes"], row["bandwidth"]) for row in rows} <= {(None, None)}
        assert [row["time"] for row in rows] == sorted((row["time"] for row in rows), reverse=True)


def test_ranks_in_io_equal_brute_force(nested):
    trace, _, stacks = nested
    rows = table("io", trace, "--by=time", "--bins=100", "--from=50", "--to=450")
    assert [(row["from"], row["to"]) for row in rows] == [(t, t + 4) for t in range(50, 450, 4)]
    for row in rows:
        busy = [sum(innermost_operation(stacks[rank][time]) is not None for rank in RANKS)
                for time in range(int(row["from"]), int(row["to"]))]
        assert (row["mean"], row["peak"]) == (D(sum(busy)) / 4, max(busy))


def test_a_trace_without_io_says_so(tmp_path):
    trace = write(tmp_path / "run.paje", paje(SMALL_RUN))
    for grouping in ["operation", "time"]:
        result = run("io", trace, "--by", grouping, "--format=csv")
        assert (result.returncode, len(result.stdout.split())) == (0, 1)
        assert "no I/O" in result.stderr


def write_paraver(folder, records):
    """Two threads of one task."""
    write(folder / "run.pcf", "EVENT_TYPE\n9 50000005 MPI I/O\nVALUES\n0 End\n1 MPI_File_write\n\n"
          "EVENT_TYPE\n9 40000004 I/O calls\nVALUES\n0 End\n3 write()\n")
    lines = sorted(records, key=lambda record: record[1])
    header = "#Paraver (01/01/2024 at 00:00):1000_ns:1(2):1:1(2:1)\n"
    return write(folder / "run.prv", header + "".join(
        f"2:{thread}:1:1:{thread}:{time}:{events}\n" for thread, time, events in lines))


def test_layers_and_threads_count_once(tmp_path):
    trace = write_paraver(tmp_path, [
        (1, 100, "50000005:1:50000110:4000"), (1, 200, "40000004:3:40000011:4000"),
        (1, 400, "40000004:0"), (1, 500, "50000005:0"),
        (2, 300, "40000004:3:40000011:100"), (2, 700, "40000004:0")])
    assert {row["operation"].rstrip("()"):
            (row["calls"], row["time"] * 10**9, row["bytes"], row["bandwidth"])
            for row in table("io", trace)} == {"MPI_File_write": (1, 200, 4000, 10**10),
                                               "write": (2, 600, 100, 25 * 10**7)}
    assert [row["peak"] for row in table("io", trace, "--by=time", "--bins=1")] == [1]
    assert [row["bytes"] for row in table("io", trace, "--from=400ns", "--to=1us")] == [75, 1000]


def test_fsync_in_write_output_is_the_cost():
    trace = shared("otf2/eztrace-output-4")
    rows = table("io", trace, "--by=path")
    assert (rows[0]["operation"], rows[0]["caller"]) == ("fsync", "Working/write_output")
    assert rows[0]["time"] > D("0.9") * sum(row["time"] for row in rows)
    # As otf2-print lists them: 256 writes of 128 KiB.
    assert [(row["operation"], row["calls"], row["bytes"]) for row in rows] == [
        ("fsync", 32, None), ("open", 32, None), ("write", 256, 256 * 131072), ("close", 32, None)]
    assert max(row["peak"] for row in table("io", trace, "--by=time")) == 4


@pytest.mark.parametrize("name", ["otf2/eztrace-output-4", "paraver/extrae5_hybrid.prv"])
def test_real_traces_agree_with_the_profile_and_add_up(name):
    trace = shared(name)
    whole = table("io", trace)
    assert {row["operation"]: (row["calls"], row["time"]) for row in whole} == {
        row["state"]: (row["calls"], row["inclusive"])
        for row in table("profile", trace, "--type=Region") if row["category"] == "io"}
    busy = [row for row in table("io", trace, "--by=time", "--bins=20000") if row["peak"]]
    cuts = sorted(row["to"] for row in random.Random(1).sample(busy, 12))
    parts = [table("io", trace, f"--from={begin:f}", f"--to={end:f}", "--by=file")
             for begin, end in zip([D(0), *cuts], [*cuts, D(9)])]
    for row in whole:
        own = [each for part in parts for each in part if each["operation"] == row["operation"]]
        assert sum(each["time"] for each in own) == row["time"]
        assert sum(each["bytes"] or 0 for each in own) == (row["bytes"] or 0)


def test_extrae_names_files_and_its_own_flushes_are_no_io():
    trace = shared("paraver/extrae5_hybrid.prv")
    assert {row["file"]: row["bytes"] for row in table("io", trace, "--by=file")
            if row["operation"] == "write"} == {f"rank{rank}.dat": 3000 for rank in range(4)}
    states = table("io", trace, "--type=State")
    assert [(row["operation"], row["calls"]) for row in states] == [("I/O", 28)]


def test_the_chart_keeps_the_colours_of_the_timeline(tmp_path):
    trace = write(tmp_path / "io.paje", paje("""
        PushState 0 S a write
        PopState 2 S a
        PushState 2 S a close
        PopState 3 S a
    """))
    picture = tmp_path / "io.png"
    output("render", trace, "--view=io", "--color=write=#c0b040", "--color=close=#b0a030",
           "--size=600x300", "-o", picture)
    with Image.open(picture) as image:
        pixels = list(image.convert("RGB").getdata())
    assert pixels.count((0xc0, 0xb0, 0x40)) > pixels.count((0xb0, 0xa0, 0x30)) > 1000
