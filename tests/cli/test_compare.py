"""Comparisons against brute force, across formats, and on real runs."""
import os
import random
from collections import Counter
from decimal import Decimal as D
from pathlib import Path

import pytest
from harness import assert_refused, generate, output, paje, run, table, write

SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
RANKS = {"a": "node-0/rank-0", "b": "node-1/rank-1"}
FILES = {"paje": "run.paje", "otf2": "run.otf2", "paraver": "run.prv"}


def shared(*names):
    if not all((SHARED / name).exists() for name in names):
        pytest.skip("needs the shared traces")
    return [SHARED / name for name in names]


def keyed(rows, column):
    return {row[column]: row for row in rows}


def calls_of(path, *names, length=1):
    """A trace in which rank 0 calls each name in turn."""
    return write(path, paje("".join(
        f'PushState {i * length} S a "{name}"\nPopState {(i + 1) * length} S a\n'
        for i, name in enumerate(names))))


def random_run(path, seed, names):
    """A trace, and the calls and exclusive seconds of each rank's call paths."""
    rng = random.Random(seed)
    lines, calls, seconds = [], Counter(), Counter()
    for rank, container in RANKS.items():
        stack = []
        for time in range(301):
            while stack and (time == 300 or rng.random() < 0.3):
                stack.pop()
                lines.append((time, f"PopState {time} S {rank}"))
            while time < 300 and len(stack) < 3 and rng.random() < 0.4:
                stack.append(rng.choice(names))
                calls[container, tuple(stack)] += 1
                lines.append((time, f"PushState {time} S {rank} {stack[-1]}"))
            seconds[container, tuple(stack)] += 1
    body = "\n".join(line for _, line in sorted(lines, key=lambda line: line[0]))
    return write(path, paje(body)), calls, seconds


@pytest.mark.parametrize("by", ["state", "container", "path"])
def test_against_brute_force(tmp_path, by):
    runs = [random_run(tmp_path / "a.paje", 1, ["solve", "old", "PMPI_Send", "MPI_Recv"]),
            random_run(tmp_path / "b.paje", 2, ["new", "MPI_Recv", "MPI_Send", "solve"])]

    def key(container, path):
        path = [name.replace("PMPI", "MPI") for name in path]
        return (container if by == "container" else None, *(path if by == "path" else path[-1:]))

    expected = {}
    for side, (_, calls, seconds) in enumerate(runs):
        for place, count in calls.items():
            figures = expected.setdefault(key(*place), [0, 0, 0, 0])
            figures[side] += count
            figures[2 + side] += seconds[place]
    rows = table("compare", runs[0][0], runs[1][0], "--by", by)
    assert len(rows) == len(expected)
    assert expected == {
        key(row.get("container"), row.get("path", row["state"]).split("/")):
        [row["calls_a"], row["calls_b"], row["exclusive_a"], row["exclusive_b"]] for row in rows}
    for row in rows:
        assert row["change"] == row["exclusive_b"] - row["exclusive_a"]
        assert row["relative"] == (pytest.approx(row["change"] / row["exclusive_a"])
                                   if row["exclusive_a"] else None)
        assert (row["only_in"] or "") == "a" * (not row["calls_b"]) + "b" * (not row["calls_a"])
    sizes = [abs(row["change"]) for row in rows]
    assert sizes == sorted(sizes, reverse=True)


def test_columns(small):
    assert output("compare", small, small, "--format=csv").splitlines()[0] == (
        "type,state,calls_a,calls_b,exclusive_a,exclusive_b,change,relative,only_in")


def test_spellings_of_one_region_match(tmp_path):
    pairs = {"PMPI_Send": "MPI_Send", "mpi_recv_": "MPI_Recv", "MPI_BCAST": "pmpi_bcast__",
             "mpi_wait_f08_": "MPI_Wait", "_Z5solvePii": "void solve(int*, int)",
             "main": "int main(int, char**)", "stdio_write": "write()", "step_": "step",
             "__mesh_MOD_refine": "mesh_mp_refine_", "pack.constprop.0": "pack",
             "!$omp barrier": "OpenMP barrier"}
    rows = table("compare", calls_of(tmp_path / "a.paje", *pairs),
                 calls_of(tmp_path / "b.paje", *pairs.values()))
    assert {row["state"]: row["change"] for row in rows} == dict.fromkeys(pairs, 0)


def test_different_regions_stay_apart(tmp_path):
    pairs = {"_Z1fi": "_Z1fd", "Solve": "solve", "MPI_Send": "MPI_Isend",
             "send (eager)": "receive (eager)", "!$omp for @a.c:1": "!$omp for @a.c:2"}
    rows = table("compare", calls_of(tmp_path / "a.paje", *pairs),
                 calls_of(tmp_path / "b.paje", *pairs.values()))
    assert {row["state"]: row["only_in"] for row in rows} == (
        dict.fromkeys(pairs, "a") | dict.fromkeys(pairs.values(), "b"))


def test_ranks_match_by_number_and_not_by_order(tmp_path):
    body = "PushState 0 S a f\nPushState 0 S b f\nPopState 1 S a\nPopState 5 S b"
    swapped = paje(body).replace("rank-0", "P#1").replace("rank-1", "P#0")
    rows = table("compare", write(tmp_path / "a.paje", paje(body)),
                 write(tmp_path / "b.paje", swapped), "--by=container")
    assert {row["container"]: row["change"] for row in rows} == {RANKS["a"]: 4, RANKS["b"]: -4}


def test_ticks_of_different_lengths(tmp_path):
    coarse = write(tmp_path / "a.prv", "#Paraver (01/01/2020 at 00:00):10_us:1(1):1:1(1:1)\n"
                                       "1:1:1:1:1:0:10:1\n")
    fine = calls_of(tmp_path / "b.paje", "Running", length=D("0.00001025"))
    assert [row["change"] for row in table("compare", coarse, fine)] == [D("0.00000025")]
    assert [row["change"] for row in table("compare", fine, coarse)] == [D("-0.00000025")]
    assert "250 ns" in output("compare", coarse, fine)


def test_each_run_against_the_first(tmp_path):
    traces = [calls_of(tmp_path / f"{length}.paje", "f", length=length) for length in (5, 4, 8)]
    assert [(row["trace"], row["change"]) for row in table("compare", *traces)] == [
        ("8.paje", 3), ("4.paje", -1)]


def test_one_run_is_refused(small):
    assert_refused(run("compare", small), 2, "two traces")


@pytest.fixture(scope="module")
def formats(tmp_path_factory):
    return {name: generate(tmp_path_factory.mktemp(name), "--ranks=12", "--records=4000",
                           f"--format={name}", name=file)[0]
            for name, file in FILES.items()}


@pytest.mark.parametrize("by", ["state", "container", "path", "waits", "efficiency"])
@pytest.mark.parametrize("pair", [("paje", "otf2"), ("otf2", "paraver"), ("paraver", "paje")])
def test_one_run_in_two_formats_has_no_change(formats, pair, by):
    rows = table("compare", *(formats[name] for name in pair), "--by", by)
    assert sum(row["change"] is not None for row in rows) > 4
    assert [row for row in rows if row["change"] or row["only_in"]] == []


def test_counters_in_two_formats_have_no_change(tmp_path_factory):
    traces = [generate(tmp_path_factory.mktemp(name), "--ranks=4", "--records=4000", "--counters=2",
                       f"--format={name}", name=FILES[name])[0] for name in ("otf2", "paraver")]
    rows = table("compare", *traces, "--by=counters")
    assert sum(row["change"] == 0 for row in rows) > 4
    assert [row for row in rows if row["change"]] == []


def test_no_io_is_not_zero(tmp_path):
    traces = calls_of(tmp_path / "a.paje", "close"), calls_of(tmp_path / "b.paje", "solve")
    [row] = table("compare", *traces, "--by=io")
    assert (row["time_a"], row["time_b"], row["calls_b"], row["change"]) == (1, None, None, None)
    assert "b.paje: The trace records no I/O" in run("compare", *traces, "--by=io").stderr


def test_the_slow_rank_is_the_largest_change():
    traces = shared("paje/halo40.paje", "paje/halo40_fixed.paje")
    first = table("compare", *traces, "--by=container")[0]
    assert (first["container"], first["state"]) == ("rank-37", "computing")
    assert float(first["relative"]) == pytest.approx(1 / 1.5 - 1, abs=0.01)


@pytest.mark.parametrize("by, key, figure",
                         [("waits", "kind", "time"), ("io", "operation", "bytes")])
def test_figures_are_those_of_their_own_commands(by, key, figure):
    traces = shared("otf2/eztrace-stencil-8-skewed" if by == "waits" else "otf2/eztrace-output-4",
                    "paraver/extrae5_hybrid.prv")
    rows = keyed(table("compare", *traces, "--by", by), key)
    for side, trace in zip("ab", traces):
        own = {row[key]: row[figure] for row in table(by, trace)}
        assert any(own.values())
        assert {name: rows[name][f"{figure}_{side}"] for name in own} == own


def test_runs_of_different_sizes():
    traces = shared("paraver/epoch_2proc.prv.gz", "paraver/epoch_16proc.prv.gz")
    result = run("compare", *traces, "--by=container", "--type=Region", "--format=csv")
    assert "has 2 and takes 11.5 s" in result.stderr
    assert "has 16 and takes 2.34 s" in result.stderr
    rows = [line.split(",") for line in result.stdout.splitlines() if ",MPI_Init," in line]
    assert Counter(row[-1] for row in rows) == {"": 2, "b": 14}


def test_simgrid_against_eztrace():
    traces = shared("paje/smpi_group.trace", "otf2/eztrace-stencil-8")
    rows = keyed(table("compare", *traces), "state")
    assert (rows["PMPI_Allreduce"]["calls_a"], rows["PMPI_Allreduce"]["calls_b"]) == (64, 80)
    assert "MPI_Allreduce" not in rows
    assert (rows["PMPI_Init"]["only_in"], rows["compute"]["only_in"]) == ("a", "b")


def figure_text(folder, *arguments):
    output("render", *arguments, "--view=compare", "-o", folder / "figure.pdf")
    return " ".join(output(folder / "figure.pdf", "-", program="pdftotext").split())


def test_figure_tells_the_gain(tmp_path):
    text = figure_text(tmp_path, calls_of(tmp_path / "a.paje", "f", "old", length=2),
                       calls_of(tmp_path / "b.paje", "f", "new", "new"))
    for words in ["From 4.00 s to 3.00 s: 1.00 s (25.0%) less", "old (only A)", "new (only B)"]:
        assert words in text


@pytest.mark.parametrize("options, verdict", [
    ([], "From 4.00 s to 3.00 s: 1.00 s (25.0%) less"),
    (["--to=2s"], "A range of 2.00 s in each run"),
    (["--to=50%"], "In the chosen ranges, from 2.00 s to 1.50 s: 500 ms (25.0%) less")])
def test_the_command_tells_the_gain_and_takes_no_range_for_a_run(tmp_path, options, verdict):
    result = run("compare", calls_of(tmp_path / "a.paje", "f", "old", length=2),
                 calls_of(tmp_path / "b.paje", "f", "new", "new"), *options)
    assert " ".join(result.stderr.split()).endswith(f"b.paje: {verdict}")


def test_figure_of_a_run_with_several_types_against_itself(formats, tmp_path):
    assert "time has changed" in figure_text(tmp_path, formats["paraver"], formats["paraver"])


def test_figure_of_one_run_says_how_to_add_another(small, tmp_path):
    assert "name both traces" in figure_text(tmp_path, small)


def test_an_archive_with_a_stock_name_goes_by_its_folder(tmp_path):
    def archive(folder, name):
        (tmp_path / folder).mkdir(exist_ok=True)
        return generate(tmp_path / folder, "--ranks=2", "--records=100", "--format=otf2",
                        name=name)[0]

    before, after = archive("before", "eztrace_log.otf2"), archive("after", "traces.otf2")
    assert "A: before B: after" in figure_text(tmp_path, before, after)
    beside = archive("after", "APEX.otf2")
    assert {row["trace"] for row in table("compare", before, after, beside)} == {"traces.otf2",
                                                                                 "APEX.otf2"}
