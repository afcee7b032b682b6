"""The profile against the generator's true figures, and against brute force on random ranges."""
import random
import xml.etree.ElementTree as XML
from collections import defaultdict
from decimal import Decimal as D

import pytest
from harness import dump, generate, output, paje, states, table, write

SHAPES = ["ring", "many", "few", "deep", "bursts", "alltoall", "counters", "names", "holdout"]
FIGURES = ["calls", "inclusive", "exclusive", "min", "max"]
NANOSECOND = D("1e-9")


def keyed(rows, *keys, figures=FIGURES):
    result = {tuple(row[key] for key in keys): [row[f] for f in figures] for row in rows}
    assert len(result) == len(rows)
    return result


@pytest.fixture(scope="module", params=SHAPES)
def simulated(request, tmp_path_factory):
    ranks = "--ranks=300" if request.param == "many" else "--ranks=6"
    folder = tmp_path_factory.mktemp("run")
    return generate(folder, "--shape", request.param, "--records=4e4", ranks)


def test_info_and_profile_equal_the_true_figures(simulated):
    trace, truth = simulated
    info = table("info", trace)
    for fact in ["duration", "containers", "states", "events", "messages"]:
        assert info[fact] == truth[fact], fact
    assert info["problems"] == []
    assert keyed(table("profile", trace), "state") == keyed(truth["by_state"], "state")
    assert keyed(table("profile", trace, "--by=container"), "container", "state") == keyed(
        truth["by_container"], "container", "state")


def test_a_dump_reads_back_to_the_true_figures(simulated, tmp_path):
    trace, truth = simulated
    copy = write(tmp_path / "copy.pjdump", output("dump", trace))
    assert keyed(table("profile", copy, "--by=container"), "container", "state") == keyed(
        truth["by_container"], "container", "state")
    assert table("info", copy)["messages"] == truth["messages"]


def calls_with_stacks(rows):
    """The dump lists a track's calls as they end, so backwards each comes before those it makes."""
    stack = []
    for container, kind, start, end, _, depth, name in reversed(rows):
        stack[int(depth):] = [name]
        yield container, kind, start, end, tuple(stack)


def brute_force(calls, begin, end, trace_end, grouping, categories):
    durations, inclusive = defaultdict(list), defaultdict(int)
    exclusive = defaultdict(lambda: defaultdict(int))
    holders = defaultdict(set)
    for container, kind, start, stop, stack in calls:
        holders[kind].add(container)
        if not (start < end and stop > begin if start != stop else
                begin <= start < end or start == end == trace_end):
            continue
        if grouping == "category":
            stack = tuple(categories[kind, name] for name in stack)

        def key(names):
            where = {"container": container, "path": "/".join(names)}.get(grouping, "")
            return kind, names[-1], where

        duration = min(stop, end) - max(start, begin)
        durations[key(stack)].append(duration)
        exclusive[key(stack)][container] += duration
        if len(stack) > 1:
            exclusive[key(stack[:-1])][container] -= duration
        if grouping == "path" or stack[-1] not in stack[:-1]:
            inclusive[key(stack)] += duration

    def shared(key):
        return key[:2] if grouping == "container" else key

    def rounded(time):
        return time.quantize(NANOSECOND, "ROUND_HALF_UP")

    totals = defaultdict(int)
    for key, times in exclusive.items():
        totals[shared(key)] += sum(times.values())
    return {key: [len(all_), inclusive[key], sum(exclusive[key].values()), min(all_), max(all_),
                  rounded(sum(all_) / len(all_)),
                  rounded(max(exclusive[key].values())
                          - totals[shared(key)] / len(holders[key[0]]))]
            for key, all_ in durations.items()}, exclusive


def check_random_ranges(trace, rng, n_ranges):
    rows = dump(trace)
    calls = list(calls_with_stacks(rows["State"]))
    trace_end = rows["Container"][0][3]
    edges = [time for call in calls for time in call[2:4]]
    categories = {(row["type"], row["state"]): row["category"] for row in table("profile", trace)}
    for turn in range(n_ranges):
        begin, end = sorted(rng.choice([rng.choice(edges), rng.choice(edges) + NANOSECOND,
                                        rng.randrange(int(trace_end * 10**9)) * NANOSECOND,
                                        trace_end])
                            for _ in range(2))
        begin -= NANOSECOND * (begin == end)
        grouping = ["state", "container", "path", "category"][turn % 4]
        result = table("profile", trace, f"--from={begin:f}", f"--to={end:f}", "--by", grouping)
        for row in result:
            row["where"] = row.get("path") or row.get("container", "").split("/")[-1]
            row.setdefault("state", row["category"])
        expected, times = brute_force(calls, begin, end, trace_end, grouping, categories)
        assert keyed(result, "type", "state", "where",
                     figures=FIGURES + ["mean", "imbalance"]) == expected, (begin, end, grouping)
        for row in result if grouping != "container" else []:
            own = times[row["type"], row["state"], row["where"]]
            assert own[row["busiest"].split("/")[-1]] == max(own.values())
        assert [row["exclusive"] for row in result] == sorted(
            (row["exclusive"] for row in result), reverse=True)
        assert len(dump(trace, f"--from={begin:f}", f"--to={end:f}")["State"]) == sum(
            row["calls"] for row in result)


def test_ranges_of_simulated_runs_equal_brute_force(simulated):
    check_random_ranges(simulated[0], random.Random(1), 4)


@pytest.mark.parametrize("seed", range(4))
def test_ranges_of_tangled_stacks_equal_brute_force(tmp_path, seed):
    """Recursion, calls of no length, SetState on a stack, and states that are never closed."""
    rng = random.Random(seed)
    depths, time, lines = defaultdict(int), 0, []
    for _ in range(8000):
        time += rng.choice([0, 0, 1, 2, 50])
        track = rng.choice(["S a"] * 6 + ["S b", "P a"])
        step = rng.choices(["Push", "Pop", "Set"],
                           [50 * (depths[track] < 5), 50 * (depths[track] > 0), 1])[0]
        depths[track] = {"Push": depths[track] + 1, "Pop": depths[track] - 1, "Set": 1}[step]
        name = "" if step == "Pop" else rng.choice(["f", "g", "MPI_Send", "MPI_Recv"])
        lines.append(f"{step}State {time}e-6 {track} {name}")
    check_random_ranges(write(tmp_path / "tangle.paje", paje("\n".join(lines))), rng, 12)


def test_values_and_types_of_equal_name_share_a_row(tmp_path):
    trace = write(tmp_path / "twins.paje", paje("""
        DefineStateType S2 R Call
        DefineEntityValue w1 S work
        DefineEntityValue w2 S work
        DefineEntityValue w3 S2 work
        PushState 0 S a w1
        PushState 1 S a w2
        PopState 2 S a
        PopState 4 S a
        PushState 0 S2 b w3
        PopState 8 S2 b
        PushState 0 P b work
        PopState 3 P b
        """))
    assert keyed(table("profile", trace), "type", "state") == {
        ("Call", "work"): [3, 12, 12, 1, 8], ("Phase", "work"): [1, 3, 3, 3, 3]}
    assert keyed(table("profile", trace, "--by=path", "--type=Call"), "path") == {
        ("work",): [2, 12, 11, 4, 8], ("work/work",): [1, 1, 1, 1, 1]}


def test_sums_go_beyond_64_bits(tmp_path):
    ranks = "".join(f"CreateContainer 0 r{i} R n0 r{i}\nSetState 0 S r{i} wait\n"
                    for i in range(50))
    trace = write(tmp_path / "long.paje", paje(ranks + "NewEvent 1800000000.000000001 E a end"))
    [row] = table("profile", trace)
    assert row["exclusive"] == row["inclusive"] == D("90000000000.000000050")
    assert row["mean"] == D("1800000000.000000001")


@pytest.mark.parametrize("begin, end", [
    ("2.5", "3"), ("2.5s", "3000ms"), ("2500000us", "3000000000ns"), ("25%", "30%"),
    ("25e-1", "+3.s"), ("2500000 µs", "3." + "0" * 60 + "1")])
def test_spellings_of_a_range(small, begin, end):
    assert states(small, "--from", begin, "--to", end, "--containers=rank-1") == [
        ("rank-1", "MPI_Recv", 2.5, 3, 0)]


def test_ranges_are_exact_on_an_epoch_sized_axis(tmp_path):
    start = D("1700000000.000000001")
    trace = write(tmp_path / "epoch.paje",
                  paje(f"PushState {start} S a work\nPopState {start + D('1e-6')} S a", start))
    assert table("info", trace)["start"] == start
    for begin in ["1700000000.000000101", "1700000000000000101ns", "10%"]:
        assert table("profile", trace, "--from", begin)[0]["inclusive"] == D("9e-7")


@pytest.mark.parametrize("globs, expected", [
    (["rank-1"], {"rank-1"}), (["node-0"], {"rank-0"}), (["node-1/rank-1"], {"rank-1"}),
    (["*/rank-0"], {"rank-0"}), (["rank-[1-9]"], {"rank-1"}), (["r?nk*"], {"rank-0", "rank-1"}),
    (["rank-0", "node-1"], {"rank-0", "rank-1"})])
def test_containers_are_chosen_by_name_or_path(small, globs, expected):
    options = [f"--containers={glob}" for glob in globs]
    rows = table("profile", small, "--by=container", *options)
    assert {row["container"].split("/")[1] for row in rows} == expected
    assert {row[0] for row in states(small, *options)} == expected


def test_dump_follows_the_scope(small):
    rows = dump(small, "--from=3", "--to=6", "--containers=rank-0", "--type=Phase")
    assert [row[5] for row in rows.pop("Container")] == ["0", "node-0", "rank-0"]
    assert rows == {
        "State": [("rank-0", "Phase", 3, 6, 3, 0, "setup")],
        "Variable": [("rank-0", "Load", 3, 5, 2, 0.25), ("rank-0", "Load", 5, 6, 1, 7)],
        "Link": [("0", "Message", 2, 3.5, 1.5, "halo", "rank-0", "rank-1")]}


@pytest.mark.parametrize("threads", "14")
def test_imbalance_counts_the_containers_that_lack_the_state(tmp_path, threads):
    ranks = "".join(f"CreateContainer 0 r{i} R n0 r{i}\nPushState 0 S r{i} {name}\n"
                    f"PopState {end} S r{i}\n"
                    for i, (name, end) in enumerate([("wait", 1), ("work", 6), ("work", 6)]))
    trace = write(tmp_path / "uneven.paje", paje(ranks))

    def work(*options):
        rows = table("profile", trace, *options, env={"LOOMVIEW_THREADS": threads})
        return rows[0]["imbalance"], rows[0]["busiest"].split("/")[-1]
    assert work() == (2, "r1")
    assert work("--containers=r[02]") == (3, "r2")
    assert work("--containers=r2") == (0, "r2")


@pytest.mark.parametrize("options", [[], ["--by=container"], ["--by=path"], ["--chart=heat-map"]])
def test_hostile_names_stay_text_in_a_chart(tmp_path, options):
    names = ["<script>alert(1)</script>", "<b>&amp;%s%n", "]]><image/>\x1b[31m"]
    trace = write(tmp_path / "names.paje", paje("".join(
        f"CreateContainer {i} r{i} R n0 {name}\nSetState {i} S r{i} {name}\n"
        for i, name in enumerate(names)) + "NewEvent 9 E a end"))
    output("render", trace, "--view=profile", *options, "-o", tmp_path / "chart.svg")
    tags = {element.tag.split("}")[1] for element in XML.parse(tmp_path / "chart.svg").iter()}
    assert "use" in tags and not tags & {"script", "b", "image"}


@pytest.mark.parametrize("options", [["--by=container"], ["--chart=heat-map"]])
def test_a_chart_of_many_ranks_is_one_small_image(tmp_path, options):
    trace, _ = generate(tmp_path, "--shape=many", "--records=1e5", "--ranks=2000")
    output("render", trace, "--view=profile", *options, "-o", tmp_path / "chart.svg")
    text = (tmp_path / "chart.svg").read_text()
    assert text.count("<image") == 1 and len(text) < 500_000
