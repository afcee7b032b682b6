"""The POP efficiencies against published figures, and against brute force on random ranges."""
import csv
import os
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean

import pytest
from harness import assert_refused, generate, paje, run, table, write
from pytest import approx

TRACES = Path(os.environ["LOOMVIEW_SHARED"]) / "traces"
needs_shared = pytest.mark.skipif(not TRACES.is_dir(), reason="the shared traces are absent")
FORMATS = {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}


def by_trace(*arguments):
    runs = defaultdict(dict)
    for row in table("efficiency", *arguments):
        runs[row["trace"]][row["metric"]] = None if row["value"] is None else float(row["value"])
    return runs


def all_metrics(*arguments):
    [values] = by_trace(*arguments).values()
    return values


def metrics(*arguments):
    """Those that need no replay."""
    return {metric: value for metric, value in all_metrics(*arguments).items()
            if not metric.endswith(("serialisation", "transfer"))}


def tree(times, elapsed, prefix=""):
    return {prefix + "parallel": mean(times) / elapsed,
            prefix + "load_balance": mean(times) / max(times),
            prefix + "communication": max(times) / elapsed}


def calls(container, *spans):
    return "".join(f"PushState {begin} S {container} {name}\nPopState {end} S {container}\n"
                   for name, begin, end in spans)


def test_gaps_count_only_where_nothing_else_is_recorded(tmp_path):
    body = calls("a", ("MPI_Init", 0, 1), ("MPI_Recv", 3, 8), ("MPI_Finalize", 9, 10)) + calls(
        "b", ("MPI_Init", 0, 2), ("MPI_Finalize", 8, 9))
    bare = write(tmp_path / "bare.paje", paje(body))
    assert metrics(bare) == approx(tree([3, 6], 10))
    assert "between calls" in run("efficiency", bare).stderr
    assert metrics(bare, "--init-to-finalize") == approx(tree([3, 6], 8))
    assert metrics(bare, "--init-to-finalize", "--from=5") == approx(tree([1, 3], 4))
    assert metrics(bare, "--from=5", "--to=50") == approx(tree([1, 3], 5))
    named = write(tmp_path / "named.paje", paje(body + calls("b", ("solve", 9, 10))))
    assert metrics(named) == approx(tree([0, 1], 10))


def test_nothing_within_mpi_is_useful(tmp_path):
    trace = write(tmp_path / "run.paje", paje(
        "PushState 0 S a main\n" + calls("a", ("write", 1, 2), ("MPI_File_write", 2, 4))
        + "PushState 4 S a MPI_Reduce\n" + calls("a", ("my_sum", 5, 6), ("write", 6, 7))
        + "PopState 8 S a\nPopState 10 S a\n"))
    assert metrics(trace) == approx(tree([4], 10))


def test_no_data_is_not_zero(tmp_path):
    empty = write(tmp_path / "empty.paje", paje("SetVariable 2 V a 1\n"))
    assert table("efficiency", empty) == []
    assert "useful time is unknown" in run("efficiency", empty).stderr
    waits = write(tmp_path / "waits.paje", paje(calls("a", ("MPI_Recv", 0, 1))))
    assert metrics(waits) == {"parallel": 0, "load_balance": None, "communication": 0}
    assert all_metrics(waits)["transfer"] is all_metrics(waits)["serialisation"] is None
    assert "partners" in run("efficiency", waits).stderr
    assert by_trace(waits, empty)["empty.paje"]["parallel"] is None


def test_communication_splits_into_serialisation_and_transfer(tmp_path):
    trace = write(tmp_path / "turns.paje", paje(
        calls("a", ("solve", 0, 4)) + "PushState 4 S a MPI_Send\nStartLink 4 L 0 m a k\n"
        "PopState 4 S a\nPushState 0 S b MPI_Recv\nEndLink 7 L 0 m b k\nPopState 7 S b\n"
        + calls("b", ("solve", 7, 10))))
    for scope, serialisation, transfer in [([], 4 / 7, 7 / 10), (["--to=4"], 1, 1),
                                           (["--from=2", "--to=9"], 2 / 4, 4 / 7)]:
        values = all_metrics(trace, *scope)
        assert (values["serialisation"], values["transfer"]) == approx((serialisation, transfer))


@needs_shared
@pytest.mark.parametrize("scope", [[], ["--from=20%", "--to=45%"], ["--init-to-finalize"]])
def test_the_parts_of_hybrid_communication_make_the_whole(scope):
    trace = TRACES / "otf2/eztrace-hybrid-4x3"
    values = all_metrics(trace, *scope) | all_metrics(trace, *scope, "--model=additive")
    for prefix in "", "mpi_":
        parts = values[prefix + "serialisation"], values[prefix + "transfer"]
        assert 0 < min(parts) <= max(parts) <= 1
        assert parts[0] * parts[1] == approx(values[prefix + "communication"])
    assert values["process_serialisation"] + values["process_transfer"] - 1 == approx(
        values["process_communication"])


def test_scaling_without_counters(tmp_path):
    for name, body in [("one", calls("a", ("solve", 0, 8))),
                       ("two", calls("a", ("solve", 0, 6)) + calls("b", ("solve", 0, 4)))]:
        (tmp_path / name).mkdir()
        write(tmp_path / name / "run.paje", paje(body))
    traces = [tmp_path / name / "run.paje" for name in ("one", "two")]
    for options, growth in [([], 1), (["--scaling=weak"], 2)]:
        values = by_trace(*traces, *options)["two/run.paje"]
        assert (values["computation_scaling"], values["global"], values["speedup"]) == approx(
            (growth * 8 / 10, growth * 8 / 12, growth * 8 / 6))
        assert values["ipc_scaling"] is values["instruction_scaling"] is None
    assert "PAPI_TOT_INS" in run("efficiency", *traces).stderr
    assert [values["elapsed"] for values in by_trace(*traces, "--from=50%").values()] == [4, 3]
    assert_refused(run("efficiency", *traces, "--by=region"), 2, "one trace")
    assert_refused(run("efficiency", *traces, tmp_path / "absent"), 1, "absent")


class Hybrid:
    """A random run that keeps the call stack of each thread in each second."""
    LENGTH = 6000

    def __init__(self, rng):
        self.ranks = [[[] for _ in range(n_threads)] for n_threads in (3, 2, 4)]
        self.regions = []
        for threads in self.ranks:
            while len(threads[0]) < self.LENGTH:
                self.add_serial(rng, threads)
                self.add_region(rng, threads)
        for threads in self.ranks:
            for stacks in threads:
                del stacks[self.LENGTH:]

    def add_serial(self, rng, threads):
        for _ in range(rng.randint(1, 2)):
            threads[0].append(("main", *rng.choice([(), ("MPI_Recv",), ("cudaMemcpy",)])))
            for stacks in threads[1:]:
                stacks.append(())

    def add_region(self, rng, threads):
        name = f"!$omp parallel @{rng.randint(1, 3)}"
        begin, length = len(threads[0]), rng.randint(1, 4)
        self.regions.append((name, threads, begin, begin + length))
        for stacks in threads:
            base = ("main", name) if stacks is threads[0] else (name,)
            work = rng.randint(1, length)
            stacks += [base] * work + [(*base, "!$omp barrier")] * (length - work)

    def text(self):
        lines = ["DefineContainerType T R Thread", "DefineStateType C T Region"]
        for rank, threads in enumerate(self.ranks):
            lines.append(f"CreateContainer 0 r{rank} R n0 process-{rank}")
            for number, stacks in enumerate(threads):
                alias, before = f"t{rank}.{number}", ()
                lines.append(f"CreateContainer 0 {alias} T r{rank} thread-{number}")
                for time, stack in enumerate([*stacks, ()]):
                    kept = len(os.path.commonprefix([before, stack]))
                    lines += [f"PopState {time} C {alias}"] * (len(before) - kept)
                    lines += [f'PushState {time} C {alias} "{name}"' for name in stack[kept:]]
                    before = stack
        return paje("\n".join(lines))


def count_useful(stacks):
    return sum(bool(stack) and stack[-1].startswith(("main", "!$omp parallel")) for stack in stacks)


@pytest.fixture(scope="module")
def hybrid(tmp_path_factory):
    model = Hybrid(random.Random(6))
    return model, write(tmp_path_factory.mktemp("hybrid") / "run.paje", model.text())


def random_range(seed):
    rng = random.Random(seed)
    begin = rng.randrange(Hybrid.LENGTH - 20)
    return (0, Hybrid.LENGTH) if seed == 0 else (begin, rng.randint(begin + 20, Hybrid.LENGTH))


@pytest.mark.parametrize("seed", range(8))
def test_hybrid_factors_equal_brute_force(hybrid, seed):
    model, trace = hybrid
    begin, end = random_range(seed)
    ranks = [[stacks[begin:end] for stacks in threads] for threads in model.ranks]
    useful = [count_useful(stacks) for threads in ranks for stacks in threads]
    outside = [sum("MPI_Recv" not in stack for stack in threads[0]) for threads in ranks]
    elapsed, whole = end - begin, (end - begin) * len(useful)

    def share(stack):
        return sum(stacks.count(stack) for threads in ranks for stacks in threads) / whole

    def masters_share(stack, but=0):
        return sum(threads[0].count(stack) * (len(threads) - but) for threads in ranks) / whole

    both, mpi = tree(useful, elapsed), tree(outside, elapsed, "mpi_")
    assert metrics(trace, f"--from={begin}", f"--to={end}") == approx({
        **both, **mpi, **{"openmp_" + key: both[key] / mpi["mpi_" + key] for key in both},
        "idle_threads": share(())})

    process = 1 - masters_share(("main", "MPI_Recv"))
    barriers = sum(stack[-1:] == ("!$omp barrier",)
                   for threads in ranks for stacks in threads for stack in stacks)
    assert metrics(trace, f"--from={begin}", f"--to={end}", "--model=additive") == approx({
        "parallel": both["parallel"], "process": process,
        "process_load_balance": 1 - max(outside) / elapsed + process,
        "process_communication": max(outside) / elapsed, "thread": 1 - process + both["parallel"],
        "serial_region": 1 - masters_share(("main",), but=1), "openmp_region": 1 - barriers / whole,
        "thread_remainder": 1 - masters_share(("main", "cudaMemcpy")), "idle_threads": share(())})

    rows = table("efficiency", trace, f"--from={begin}", f"--to={end}", "--by=container")
    assert [row["useful"] for row in rows] == sorted(useful, reverse=True)


@pytest.mark.parametrize("seed", range(8))
def test_regions_equal_brute_force(hybrid, seed):
    model, trace = hybrid
    begin, end = random_range(seed)
    found = defaultdict(list)
    for name, threads, first, last in model.regions:
        first, last = max(first, begin), min(last, end)
        if first < last:
            team = [count_useful(stacks[first:last]) for stacks in threads]
            found[name].append((last - first, team))
    rows = table("efficiency", trace, f"--from={begin}", f"--to={end}", "--by=region")
    assert {row["region"] for row in rows} == set(found)
    for row in rows:
        spans = found[row["region"]]
        means, most = sum(mean(team) for _, team in spans), sum(max(team) for _, team in spans)
        assert (row["calls"], row["time"]) == (len(spans), sum(time for time, _ in spans))
        assert [float(row[key]) for key in ("load_balance", "imbalance", "parallel")] == approx(
            [means / most, most - means,
             sum(sum(team) for _, team in spans) / sum(time * len(team) for time, team in spans)])


def test_threads_without_their_master_have_no_parts(hybrid):
    values = metrics(hybrid[1], "--containers=thread-[12]")
    assert values["parallel"] > 0 and values["mpi_parallel"] is values["idle_threads"] is None


@pytest.mark.parametrize("shape", ["ring --counters=2 --slow-rank=1", "deep", "holdout --ranks=9"])
def test_the_formats_agree(tmp_path_factory, shape):
    traces = [generate(tmp_path_factory.mktemp(name), "--records=2e4", "--format", name, "--shape",
                       *shape.split(), name=file)[0] for name, file in FORMATS.items()]
    for scope in [[], ["--from=31%", "--to=77%", "--containers=rank-[013]"]]:
        first, *others = by_trace(*traces, *scope).values()
        assert 0 < first["parallel"] < 1
        if "holdout" in shape:  # Pajé does not tell the roots of its collectives.
            assert first["transfer"] >= others[0]["transfer"]
            first |= {metric: others[0][metric] for metric in ("serialisation", "transfer")}
        assert others == [approx(first, rel=1e-6)] * 2


@needs_shared
def test_the_published_scaling_table():
    ids = ["parallel", "load_balance", "communication", None, None, "computation_scaling", "global",
           "ipc_scaling", "instruction_scaling", "frequency_scaling", "speedup", "ipc", "frequency"]
    with open(TRACES / "paraver/pop/epoch_modelfactors.csv") as file:
        header, *rows = csv.reader(file, delimiter=";")
    real, ideal = ([None, *map(float, row[1:])] for row in rows if row[0].startswith("#Runtime"))
    names = [f"epoch_{n}proc.prv.gz" for n in (1, 2, 4, 16)]
    runs = by_trace(*(TRACES / "paraver" / name for name in names))
    for values in runs.values():
        column = header.index(f"{values['threads']:.0f}")
        for metric, row in zip(ids, rows):
            if metric:
                scale = 1 if metric in ids[-3:] else 100
                assert f"{values[metric] * scale:.6f}" == row[column], metric
        assert 1 - values["transfer"] == approx(1 - ideal[column] / real[column], rel=0.2)
    assert list(runs) == names


@needs_shared
def test_one_slow_rank():
    trace = TRACES / "paje/halo40.paje"
    assert metrics(trace) == approx(
        {"parallel": 0.65998, "load_balance": 0.67187, "communication": 0.98229}, abs=5.1e-6)
    assert table("efficiency", trace, "--by=container")[0]["container"] == "rank-37"


@needs_shared
@pytest.mark.parametrize("first, second, tolerance", [
    ("paje/smpi_computing.trace", "paje/smpi_plain.trace", 1e-6),
    ("otf2/eztrace-hybrid-4x3", "otf2/eztrace-hybrid-4x3-ompt", 5e-3)])
def test_two_recordings_of_one_program_agree(first, second, tolerance):
    assert metrics(TRACES / first) == approx(metrics(TRACES / second), abs=tolerance)


@needs_shared
@pytest.mark.parametrize("name, n_threads", [
    ("otf2/casita-cuda-simple", 4), ("otf2/fastotf2-mi300-hip", 1), ("otf2/motiv-nested-omp", 6),
    ("paje/smpi_all.trace", 16), ("paje/starpu_native_sample.trace", 4),
    ("paje/starpu_wave.trace", 2), ("paraver/lulesh_uncore_chop.prv", 8)])
def test_only_threads_count(name, n_threads):
    assert len(table("efficiency", TRACES / name, "--by=container")) == n_threads


@needs_shared
def test_a_run_without_mpi_loses_nothing_to_it():
    assert metrics(TRACES / "otf2/motiv-nested-omp", "--model=additive")["process"] == 1


@needs_shared
def test_regions_are_named_by_their_outlined_functions():
    rows = table("efficiency", TRACES / "paraver/imagemagick_omp4.prv.gz", "--by=region")
    assert [(row["region"], row["calls"], row["threads"]) for row in rows] == [
        ("GetPixelBlue", 1, 4), ("GetPixelGreen", 1, 4)]


def test_people_get_a_column_for_each_trace(tmp_path):
    runs = [write(tmp_path / name, paje(f"PushState 0 S a solve\nPopState {end} S a"))
            for name, end in (("a_1.paje", 8), ("b.paje", 2))]
    lines = [line.split() for line in run("efficiency", *runs, runs[0]).stdout.splitlines()]
    assert len(lines[0]) == 4 and lines[0][0] == "Metric"
    assert ["Speed-up", "1", "4", "1"] in lines
    latex = run("efficiency", *runs, "--format=latex").stdout
    assert "Metric & a\\_1.paje & b.paje" in latex and "Speed-up & 1 & 4 " in latex
    assert run("efficiency", *runs, "--format=csv").stdout.startswith("trace,metric,value\n")
