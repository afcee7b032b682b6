"""The generator's traces are causal and repeatable, and its figures agree with pj_dump's."""
import json
import os
import subprocess
from collections import Counter, defaultdict
from decimal import Decimal

import pytest

SHAPES = ["ring", "many", "few", "overlap", "deep", "bursts", "alltoall", "counters", "names",
          "pipeline", "pingpong", "holdout"]


def run_generator(*options):
    return subprocess.run([os.environ["LOOMVIEW_GENERATE"], *options], capture_output=True,
                          text=True)


def generate(folder, *options):
    trace, truth = folder / "run.paje", folder / "run.json"
    run_generator("--records=12000", "--ranks=10", *options, "-o", trace, "--truth",
                  truth).check_returncode()
    return trace, json.loads(truth.read_text(), parse_float=Decimal)


def dump(trace):
    text = subprocess.check_output(["pj_dump", "-u", "-l", "9", "-e", "1e30", trace], text=True)
    rows = defaultdict(list)
    for line in text.splitlines():
        kind, *fields = line.split(", ")
        rows[kind].append(fields)
    return rows


def leaf(path):
    return path.split("/")[-1]


def profile(states):
    """pj_dump lists a container's states by start, each before the calls that it makes."""
    figures = defaultdict(lambda: {"durations": [], "inclusive": 0, "exclusive": 0})
    stack = []
    for container, _, start, end, _, depth, name, *_ in states:
        duration = Decimal(end) - Decimal(start)
        del stack[int(float(depth)):]
        row = figures[container, name]
        row["durations"].append(duration)
        row["exclusive"] += duration
        if stack:
            figures[container, stack[-1]]["exclusive"] -= duration
        if name not in stack:
            row["inclusive"] += duration
        stack.append(name)
    return {key: (len(row["durations"]), row["inclusive"], row["exclusive"],
                  min(row["durations"]), max(row["durations"])) for key, row in figures.items()}


@pytest.fixture(scope="module", params=SHAPES)
def run(request, tmp_path_factory):
    trace, truth = generate(tmp_path_factory.mktemp("run"), "--shape", request.param)
    return trace, truth, dump(trace)


def test_counts_and_states_agree_with_pj_dump(run):
    _, truth, rows = run
    assert truth["containers"] == len(rows["Container"]) - 1
    assert truth["states"] == len(rows["State"]) == sum(s["calls"] for s in truth["by_state"])
    assert truth["events"] == len(rows["Event"])
    assert truth["duration"] == max(Decimal(state[3]) for state in rows["State"])
    assert profile(rows["State"]) == {
        (leaf(row["container"]), row["state"]):
        (row["calls"], row["inclusive"], row["exclusive"], row["min"], row["max"])
        for row in truth["by_container"]}


def test_messages_are_causal_and_agree_with_pj_dump(run):
    _, truth, rows = run
    counts, sizes = Counter(), Counter()
    for _, _, start, end, _, _, sender, receiver, _, size in rows["Link"]:
        assert Decimal(start) < Decimal(end)
        counts[sender, receiver] += 1
        sizes[sender, receiver] += int(size)
    assert truth["messages"] == len(rows["Link"]) > 0
    assert {pair: (counts[pair], sizes[pair]) for pair in counts} == {
        (leaf(row["sender"]), leaf(row["receiver"])): (row["count"], row["bytes"])
        for row in truth["pairs"]}


def test_records_are_in_time_order(run):
    records = [line.split() for line in run[0].read_text().splitlines() if line[0] != "%"]
    times = [Decimal(fields[1]) for fields in records if fields[1][0].isdigit()]
    assert len(times) >= 12000
    assert times == sorted(times)


def test_no_rank_leaves_a_collective_before_the_last_enters(tmp_path):
    trace, truth = generate(tmp_path)
    calls = defaultdict(list)
    for container, _, start, end, _, _, name in dump(trace)["State"]:
        if name == "MPI_Allreduce":
            calls[container].append((Decimal(start), Decimal(end)))
    collectives = list(zip(*calls.values(), strict=True))
    assert len(collectives) == truth["collectives"] > 0
    for members in collectives:
        assert max(start for start, _ in members) < min(end for _, end in members)


def test_counter_totals_agree_with_pj_dump(tmp_path):
    trace, truth = generate(tmp_path, "--counters=2")
    last = {(row[0], row[1]): float(row[5]) for row in dump(trace)["Variable"]}
    assert list(truth["counters"]) == ["PAPI_TOT_CYC", "PAPI_TOT_INS"]
    for name, total in truth["counters"].items():
        assert total == sum(row["counters"][name] for row in truth["by_state"])
        # pj_dump keeps variables as floats.
        assert total == pytest.approx(sum(v for (_, n), v in last.items() if n == name), rel=1e-6)


def test_the_seed_decides_the_run(tmp_path):
    first, again, other = (generate(tmp_path, "--shape=holdout", "--seed", seed)[0].read_bytes()
                           for seed in ["5", "5", "6"])
    assert first == again != other


def test_the_slow_rank_works_longer(tmp_path):
    _, truth = generate(tmp_path, "--slow-rank=3", "--slow-factor=3")
    work = {leaf(row["container"]): float(row["exclusive"])
            for row in truth["by_container"] if row["state"] == "stencil"}
    assert work["rank-3"] / work["rank-4"] == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("option", ["--shape=cube", "--format=xml", "--ranks=0", "--records=0",
                                    "--counters=9", "--callers=-1", "--slow-rank=64",
                                    "--slow-factor=0"])
def test_wrong_usage_is_refused(tmp_path, option):
    assert run_generator(option, "-o", tmp_path / "run.paje").returncode == 2
    assert not list(tmp_path.iterdir())


def test_an_unwritable_trace_is_reported(tmp_path):
    result = run_generator("-o", tmp_path / "missing" / "run.paje")
    assert result.returncode == 1
    assert "Cannot write" in result.stderr
