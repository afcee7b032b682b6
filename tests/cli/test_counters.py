"""Counts against the generator's true figures, brute force, and plain sums of real traces."""
import csv
import gzip
import os
import random
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import pytest
from harness import assert_refused, generate, output, paje, run, table, write
from PIL import Image

TRACES = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
real = pytest.mark.skipif(not TRACES.is_dir(), reason="the real traces are absent")
INS, CYC, L1, L2 = "PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_L1_DCM", "PAPI_L2_DCM"
EVENTS = {INS: 42000050, CYC: 42000059, L1: 42000000, L2: 42000002}
STATES = {0: "Idle", 1: "Running", 2: "Not created"}
FILES = {"paje": "run.paje", "otf2": "run/traces.otf2", "paraver": "run.prv"}


def values(trace, *options, keys=("state",)):
    """Without estimates."""
    rows = table("counters", trace, *options)
    result = {(*(row[key] for key in keys), row["metric"]):
              None if row.get("basis") == "estimated" else row["value"] for row in rows}
    assert len(result) == len(rows)
    return result


def totals(trace, *options):
    sums = defaultdict(Counter)
    for row in table("counters", trace, *options):
        if not row["formula"]:
            sums[row.get("type")][row["metric"]] += row["value"] or 0
    return sums


def paraver(folder, states, readings):
    """One thread: (begin, end, state) and (time, {counter: change}), in nanoseconds."""
    lines = [(begin, f"1:1:1:1:1:{begin}:{end}:{state}") for begin, end, state in states]
    lines += [(time, f"2:1:1:1:1:{time}:" + ":".join(f"{EVENTS.get(name, name)}:{change}"
                                                     for name, change in changes.items()))
              for time, changes in readings]
    lines.sort(key=lambda line: line[0])
    return write(folder / "run.prv", f"#Paraver (01/01/2020 at 00:00):{states[-1][1]}_ns:1(1):1:"
                 "1(1:1)\n" + "".join(text + "\n" for _, text in lines))


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    return {name: generate(tmp_path_factory.mktemp(name), "--counters=8", "--ranks=4",
                           "--records=4e4", "--format", name, name=file)
            for name, file in FILES.items()}


@pytest.mark.parametrize("name", FILES)
def test_counts_equal_the_true_figures(simulated, name):
    trace, truth = simulated[name]
    options = ["--type=Region"] if name == "paraver" else []
    found = values(trace, *options)
    assert len(truth["by_state"]) > 3
    for row in truth["by_state"]:
        counts = row["counters"]
        assert {counter: found[row["state"], counter] for counter in counts} == counts
        assert float(found[row["state"], "IPC"]) == pytest.approx(counts[INS] / counts[CYC])
    for grouping in ["container", "path", "thread"]:
        assert list(totals(trace, "--by", grouping, *options).values()) == [truth["counters"]]


def test_formats_agree_on_any_range(simulated):
    chance = random.Random(1)
    for _ in range(4):
        start, end = sorted(chance.sample(range(1, 10 ** 6), 2))
        scope = [f"--from={start * 10}ns", f"--to={end * 10}ns", "--by=path"]
        expected = values(simulated["otf2"][0], *scope, keys=["path"])
        assert expected
        assert values(simulated["paraver"][0], "--type=Region", *scope, keys=["path"]) == expected


def test_ranges_add_up_exactly(simulated):
    trace, truth = simulated["otf2"]
    parts = [totals(trace, *scope).popitem()[1]
             for scope in (["--to=31%"], ["--from=31%", "--to=77%"], ["--from=77%"])]
    assert sum(parts, Counter()) == truth["counters"]


@pytest.mark.parametrize("seed", range(3))
def test_sampled_rotating_sets_against_brute_force(tmp_path, seed):
    chance = random.Random(seed)
    edges = [0, *sorted(chance.sample(range(1, 10 ** 5), 200)), 10 ** 5]
    states = [(begin, end, chance.choice(list(STATES))) for begin, end in zip(edges, edges[1:])]
    times = [0, *sorted(chance.sample(range(1, 10 ** 5), 150)), 10 ** 5]
    sets = [(INS, CYC), (INS, L1), (L1, L2, CYC)]
    steps = [(begin, end, {name: chance.randrange(10 ** 9, 10 ** 10) // 10
                           for name in sets[i // 7 % 3]})
             for i, (begin, end) in enumerate(zip(times, times[1:]))]
    trace = paraver(tmp_path, states, [(0, {INS: 0, CYC: 0})] + [step[1:] for step in steps])

    def add_up(state, start, stop, *names):
        sums = Counter()
        for begin, end, changes in (step for step in steps if set(names) <= set(step[2])):
            overlap = sum(max(0, min(end, stop, last) - max(begin, start, first))
                          for first, last, which in states if which == state)
            sums["time"] += overlap / 1e9
            for name in names:
                sums[name] += Fraction(changes[name] * overlap, end - begin)
        return sums

    for _ in range(5):
        start = chance.randrange(9 * 10 ** 4)
        stop = min(start + chance.choice([3000, 20000, 10 ** 5]), 10 ** 5)
        found = values(trace, f"--from={start}ns", f"--to={stop}ns", "--metric=rate=l2_dcm/time")
        for state, label in STATES.items():
            for metric, names, formula in [
                    *((name, [name], lambda sums, name=name: sums[name]) for name in EVENTS),
                    ("IPC", [INS, CYC], lambda sums: sums[INS] / sums[CYC]),
                    ("L1_MPKI", [L1, INS], lambda sums: 1000 * sums[L1] / sums[INS]),
                    ("L2_MPKI", [L2, INS], None),
                    ("rate", [L2], lambda sums: sums[L2] / sums["time"])]:
                sums, value = add_up(state, start, stop, *names), found.get((label, metric))
                if sums["time"] == 0:
                    assert value is None
                else:
                    assert float(value) == pytest.approx(float(formula(sums)), rel=1e-5)


def test_readings_of_one_time_go_to_the_call_of_no_length(tmp_path):
    trace = paraver(tmp_path, [(0, 10, 1), (10, 20, 1)], [
        (0, {INS: 0}), (10, {50000003: 19, INS: 100}), (10, {50000003: 0, INS: 7}),
        (20, {INS: 50})])
    assert values(trace, "--type=Region") == {("", INS): 150, ("MPI_Comm_rank", INS): 7}
    assert values(trace, "--type=State") == {("Running", INS): 150, ("", INS): 7}
    assert values(trace, "--type=Region", "--to=10ns") == {("", INS): 100}
    assert values(trace, "--type=Region", "--from=10ns")["MPI_Comm_rank", INS] == 7


@pytest.fixture
def rotating(tmp_path):
    """IPC is 2, then 1, then not measured: the 0 only says that a counter starts."""
    return paraver(tmp_path, [(0, 200, 1), (200, 300, 0)], [
        (0, {INS: 0, CYC: 0}), (100, {INS: 600, CYC: 300}),
        (200, {INS: 100, CYC: 100, L1: 0, L2: 0}), (300, {CYC: 100, L1: 4, L2: 6})])


def test_what_was_not_measured_is_no_data(rotating):
    found = values(rotating)
    assert [found["Running", name] for name in (INS, "IPC", L1)] == [700, 1.75, None]
    assert [found["Idle", name] for name in (INS, "IPC", L1)] == [None, None, 4]
    notes = run("counters", rotating, "--metric=x=PAPI_FP_OPS/time").stderr
    assert re.search("L1_MPKI .* not measured together", notes)
    assert re.search("L2_miss_ratio .* above 1", notes)
    assert "no counter “PAPI_FP_OPS”" in notes


def test_impossible_readings_are_left_out(tmp_path):
    trace = paraver(tmp_path, [(0, 20, 1)], [(0, {INS: 0}), (10, {INS: 2 ** 61}), (20, {INS: 5})])
    assert values(trace) == {("Running", INS): 5}
    assert INS in run("counters", trace).stderr


def test_levels_do_not_count(small):
    result = run("counters", small, "--format=csv")
    assert result.stdout == "type,state,metric,value,time,formula\n"
    assert "no counters" in result.stderr


def test_more_counters_than_one_pass_takes(tmp_path):
    body = "".join(f"DefineVariableType v{i} R PAPI_{i}\n" for i in range(70))
    body += "SetState 0 S a work\nSetState 0 S b work\n"
    body += "".join(f"SetVariable {time} v{i} a {time * i}\n" for time in (0, 2) for i in range(70))
    trace = write(tmp_path / "run.paje", paje(body))
    found = values(trace, "--metric=x=PAPI_9/PAPI_1", "--by=thread", keys=["container"])
    assert [found["node-0/rank-0", f"PAPI_{i}"] for i in range(70)] == list(range(0, 140, 2))
    assert (found["node-0/rank-0", "x"], found["node-1/rank-1", "x"]) == (9, None)


@pytest.mark.parametrize("text, words", [("x", "formula"), ("=a", "formula"), ("x=a+", "“a+”")])
def test_a_bad_formula_is_refused(rotating, text, words):
    assert_refused(run("counters", rotating, "--metric", text), 2, "--metric", words)


@pytest.mark.parametrize("grouping", ["state", "container", "path", "thread"])
def test_the_chart_draws_the_chosen_metric(rotating, grouping):
    picture = rotating.with_name("chart.png")
    options = ["render", rotating, "--view=counters", "--by", grouping, "--size=400x200", "-o",
               picture]
    pictures = []
    for shown in [[], ["--show=ipc"], ["--show=tot_cyc"]]:
        output(*options, *shown)
        pictures.append(picture.read_bytes())
    assert pictures[0] == pictures[1] != pictures[2]
    assert "L1_MPKI" in run(*options, "--show=nothing").stderr


def colors(trace, metric, width, *options):
    picture = trace.with_name("heat.png")
    output("render", trace, "--color-by", metric, "--bare", "--no-messages", f"--size={width}x40",
           "-o", picture, *options)
    image = Image.open(picture).convert("RGB")
    return [image.getpixel((x, 5)) for x in range(width)]


def test_a_pixel_shows_the_ratio_of_its_sums(rotating):
    two, one, nothing = colors(rotating, "IPC", 3)
    assert two == (0xfd, 0xe7, 0x25) and max(nothing) - min(nothing) < 16
    assert colors(rotating, "IPC", 900) == [two] * 300 + [one] * 300 + [nothing] * 300
    assert colors(rotating, "x=2*tot_ins/cycles", 3) == [two, one, nothing]
    assert colors(rotating, "IPC", 1) == colors(rotating, "IPC", 1, "--to=200ns")
    # 700 / 400, where the mean of both ratios would be that of 450 / 300.
    assert colors(rotating, "IPC", 1)[0][0] > 0xa0
    assert colors(rotating, "L1_MPKI", 3) == [nothing] * 3
    assert colors(rotating, L1, 3)[:2] == [nothing] * 2
    assert_refused(run("render", rotating, "--color-by=FLOP_rate", "-o",
                       rotating.with_name("no.png")), 2, "--color-by", "IPC")


@real
@pytest.mark.parametrize("name", [
    "epoch_1proc.prv.gz", "epoch_4proc.prv.gz", "lulesh_profet.prv", "namd_sampled.prv",
    "btB_models.prv"])
def test_plain_sums_of_paraver_traces(name):
    trace = TRACES / "paraver" / name
    expected = Counter()
    with (gzip.open if name.endswith(".gz") else open)(trace, "rt") as lines:
        for fields in (line.split(":") for line in lines if line.startswith("2:")):
            expected.update(dict(zip(map(int, fields[6::2]), map(int, fields[7::2]))))
    sums = totals(trace)
    assert expected[EVENTS[INS]] > 0 and "State" in sums
    for counts in sums.values():
        assert {name: counts[name] for name in EVENTS} == {
            name: expected[number] for name, number in EVENTS.items()}


@real
def test_useful_instructions_equal_the_published_ones():
    with open(TRACES / "paraver/pop/epoch_modelfactors.csv") as file:
        row = next(row for row in csv.reader(file, delimiter=";")
                   if row and row[0] == "#Useful instructions (total)")
    for ranks, column in [(1, 1), (2, 2), (4, 3), (16, 5)]:
        found = values(TRACES / f"paraver/epoch_{ranks}proc.prv.gz", "--type=State")
        assert found["Running", INS] == float(row[column])


@real
@pytest.mark.skipif(not shutil.which("otf2-print"), reason="otf2-print is absent")
def test_exclusive_counts_of_a_score_p_trace():
    trace = TRACES / "otf2/pipit-pingpong-papi/traces.otf2"
    text = subprocess.run(["otf2-print", trace], capture_output=True, text=True, check=True).stdout
    stacks, last, expected = defaultdict(list), {}, Counter()
    for kind, location, rest in re.findall(r"(?m)^(METRIC|ENTER|LEAVE) +(\d+) +\d+ +(.*)", text):
        if kind == "ENTER":
            stacks[location].append(rest.split('"')[1])
        elif kind == "LEAVE":
            stacks[location].pop()
        for name, total in re.findall(r'"(PAPI_\w+)" <\d+>; UINT64; (\d+)', rest):
            if stacks[location]:
                expected[stacks[location][-1], name] += int(total) - last[location, name]
            last[location, name] = int(total)
    found = values(trace)
    assert len(expected) > 10 and {key: found[key] for key in expected} == expected


def test_the_time_outside_a_rare_type_does_not_lead(tmp_path):
    trace = paraver(tmp_path, [(0, 60, 1), (60, 100, 0)],
                    [(0, {INS: 0}), (10, {777: 1}), (11, {777: 0}), (100, {INS: 1000})])
    assert table("counters", trace)[0]["state"] == "Running"
