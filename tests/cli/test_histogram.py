"""Histograms against brute force on random ranges, across formats, and on real traces."""
import os
import random
from collections import defaultdict
from decimal import Decimal as D
from pathlib import Path

import pytest
from harness import SMALL_RUN, assert_refused, dump, generate, paje, run, table, write

SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
NANOSECOND = D("1e-9")
FORMATS = {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}
LAYOUTS = [[], ["--scale=log"], ["--scale=linear"], ["--scale=log", "--bins=7"],
           ["--scale=linear", "--bins=13"], ["--bins=1"], ["--bins=1000"]]


def clipped(spans, begin, end, trace_end):
    return [(where, min(stop, end) - max(start, begin)) for where, start, stop in spans
            if (start < end and stop > begin if start != stop else
                begin <= start < end or start == end == trace_end)]


def check(rows, durations):
    """Each row holds just its durations, and none is left over."""
    for row in rows:
        own = [length for where, length in durations
               if row["from"] <= length < row["to"] and row.get("container", where) == where]
        assert (row["count"], row["time"]) == (len(own), sum(own)), row
    assert sum(row["count"] for row in rows) == len(durations)


def check_random_ranges(trace, spans, trace_end, *options):
    rng = random.Random(6)
    edges = [time for span in spans for time in span[1:]]
    for turn, layout in enumerate(LAYOUTS):
        begin, end = sorted(rng.choice([rng.choice(edges), rng.choice(edges) + NANOSECOND,
                                        rng.randrange(int(trace_end * 10**9)) * NANOSECOND])
                            for _ in range(2))
        if turn == 0 or begin == end:
            begin, end = D(0), trace_end
        rows = table("histogram", trace, f"--from={begin:f}", f"--to={end:f}", *options, *layout,
                     "--by", ["duration", "container"][turn % 2])
        check(rows if len(rows) < 200 else [row for row in rows if row["count"]],
              clipped(spans, begin, end, trace_end))


@pytest.mark.parametrize("shape", ["ring", "deep", "bursts"])
def test_a_state_equals_brute_force(tmp_path, shape):
    trace, truth = generate(tmp_path, "--shape", shape, "--records=2e4", "--ranks=3")
    rows = dump(trace)
    name = max(truth["by_state"], key=lambda row: row["calls"])["state"]
    paths = {path.split("/")[-1]: path
             for path in (row["container"] for row in truth["by_container"])}
    spans = [(paths[row[0]], row[2], row[3]) for row in rows["State"] if row[6] == name]
    check_random_ranges(trace, spans, rows["Container"][0][3], "--state", name)


@pytest.mark.parametrize("has_functions", [True, False])
def test_bursts_equal_brute_force(tmp_path, has_functions):
    """Without functions of the program's own, the gaps between MPI calls are useful."""
    rng = random.Random(3)
    lines, bursts, time = [], [], 0
    names = ["MPI_Send", "MPI_Recv"] + ["solve", "pack"] * has_functions
    for _ in range(1500):
        name = rng.choice(names)
        gap = rng.choice([0, 0, rng.randrange(50)]) if lines else 0
        start, stop = time + gap, time + gap + rng.choice([0, rng.randrange(1, 3000)])
        lines += [f"PushState {start}e-6 S a {name}", f"PopState {stop}e-6 S a"]
        begin, end = (start, start if "MPI" in name else stop) if has_functions else (time, start)
        if bursts and bursts[-1][1] == begin:
            bursts[-1][1] = end
        elif begin < end:
            bursts.append([begin, end])
        time = stop
    trace = write(tmp_path / "run.paje", paje("\n".join(lines)))
    spans = [("node-0/rank-0", D(begin) / 10**6, D(end) / 10**6) for begin, end in bursts]
    check_random_ranges(trace, spans, D(time) / 10**6)


def test_the_formats_agree(tmp_path_factory):
    results = defaultdict(list)
    for name, file in FORMATS.items():
        trace, truth = generate(tmp_path_factory.mktemp(name), "--records=2e4", "--shape=ring",
                                "--format", name, name=file)
        state = max(truth["by_state"], key=lambda row: (row["calls"], row["state"]))["state"]
        for options in [(), ("--state", state), ("--state", state, "--from=31%", "--to=77%")]:
            results[options].append(table("histogram", trace, *options))
    for first, *others in results.values():
        assert first and others == [first, first]


def calls_of(tmp_path, *lengths):
    body, time = "", D(0)
    for length in map(D, lengths):
        body += f"PushState {time:f} S a work\nPopState {time + length:f} S a\n"
        time += length + 1
    return write(tmp_path / "run.paje", paje(body))


def edges_of(rows):
    assert all(a["to"] == b["from"] for a, b in zip(rows, rows[1:]))
    return [row["from"] for row in rows] + [rows[-1]["to"]]


def test_the_scale_suits_the_durations(tmp_path):
    narrow = edges_of(table("histogram", calls_of(tmp_path, "1.03", "1.9"), "--state=work"))
    assert narrow == [D("1.02") + D("0.02") * i for i in range(46)]
    wide = edges_of(table("histogram", calls_of(tmp_path, "0", "0.0011", "0.7"), "--state=work"))
    assert wide[:5] + wide[-2:] == list(map(D, "0 0.001 0.0012 0.0015 0.002 0.6 0.8".split()))


@pytest.mark.parametrize("lengths", [["0"], ["2", "2"], ["0", "1e-9"], ["1e-9", "4e9"]])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_odd_durations_all_find_a_bin(tmp_path, lengths, layout):
    rows = table("histogram", calls_of(tmp_path, *lengths), "--state=work", *layout)
    assert edges_of(rows) == sorted(set(edges_of(rows)))
    check(rows, [(None, D(length)) for length in lengths])


@pytest.mark.parametrize("scale", ["log", "linear"])
def test_there_are_as_many_bins_as_asked(tmp_path, scale):
    trace = calls_of(tmp_path, "0", "0.003", "7")
    for bins in [1, 2, 10, 137]:
        rows = table("histogram", trace, "--state=work", f"--bins={bins}", "--scale", scale)
        assert len(rows) == bins


def test_absent_states_are_explained(tmp_path):
    trace = write(tmp_path / "run.paje", paje(SMALL_RUN))
    assert_refused(run("histogram", trace, "--state=solv"), 1, "solv")
    result = run("histogram", trace, "--state=solve", "--from=7", "--format=csv")
    assert result.stdout.split() == ["from,to,count,time"]
    assert "no calls" in result.stderr


@pytest.mark.parametrize("name", ["extrae5_hybrid.prv", "epoch_4proc.prv.gz"])
def test_real_bursts_add_up_to_the_running_state(name):
    trace = SHARED / "paraver" / name
    if not trace.exists():
        pytest.skip("needs the shared traces")
    found = defaultdict(int)
    for row in table("histogram", trace, "--by=container"):
        found[row["container"]] += row["time"]
    assert found == {row["container"]: row["exclusive"]
                     for row in table("profile", trace, "--by=container", "--type=State")
                     if row["state"] == "Running"}


def test_the_slow_rank_has_the_longest_bursts():
    trace = SHARED / "paje/halo40.paje"
    if not trace.exists():
        pytest.skip("needs the shared traces")
    rows = table("histogram", trace, "--by=container")
    assert {row["container"] for row in rows if row["from"] > D("0.011")} == {"rank-37"}
