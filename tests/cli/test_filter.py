"""The Score-P filter: what it names, that Score-P's grammar reads it so, and what it saves."""
import ctypes
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from harness import assert_refused, generate, output, run, table

sys.path.append(str(Path(__file__).parents[1] / "otf2"))
SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces" / "otf2"
LIBC = ctypes.CDLL(None)


def parse(text):
    """The (pattern, is mangled) of each rule, read as Score-P reads them."""
    words = []
    for line in text.split("\n"):
        line = re.split(r"(?<!\\)#", line)[0]
        assert not line.endswith("\\")
        words += filter(None, re.split(r"(?<!\\)[ \t]", line))
    assert (words[0], words[-1]) == ("SCOREP_REGION_NAMES_BEGIN", "SCOREP_REGION_NAMES_END")
    rules, mangled = [], None
    for word in words[1:-1]:
        assert word not in ("INCLUDE", "DEMANGLED") and not word.startswith("SCOREP_")
        assert word == "EXCLUDE" or mangled is not None
        if word in ("EXCLUDE", "MANGLED"):
            mangled = word == "MANGLED"
        else:
            rules.append((word, mangled))
    return rules


def filtered(text, names):
    """Those of `names` that the file leaves out; each rule must match exactly one."""
    found = [[name for name in names if LIBC.fnmatch(pattern.encode(), name.encode(), 0) == 0]
             for pattern, _ in parse(text)]
    assert all(len(each) == 1 for each in found)
    return {each[0] for each in found}


def saved_records(text):
    return [int(n.replace(",", "")) for n in re.search(r"saves (\S+) of (\S+) rec", text).groups()]


def archive(folder, calls, paradigms=None, without=()):
    """`calls` are (stack, count, nanoseconds), made within main on one thread."""
    otf2 = pytest.importorskip("_otf2")
    import archives

    class InNanoseconds(archives.Archive):
        def define(self, kind, *fields):
            super().define(kind, *((10**9, 0, 10**10, 0) if kind == "ClockProperties" else fields))

    made = InNanoseconds(folder, ranks=1)
    ids = {name: number for number, name in enumerate(archives.REGIONS)}
    records, time = [(0, "Enter", ids["main"])], 0
    for stack, count, length in calls:
        for name in stack:
            if name not in ids:
                ids[name] = len(ids)
                paradigm = getattr(otf2, "PARADIGM_" + (paradigms or {}).get(name, "COMPILER"))
                made.define("Region", ids[name], name, name, "", otf2.REGION_ROLE_FUNCTION,
                            paradigm, otf2.REGION_FLAG_NONE, "x.c", 1, 0)
        steps = [("Enter", name, 1) for name in stack] + [("Leave", stack[-1], length)]
        for kind, name, delay in (steps + [("Leave", name, 1) for name in stack[-2::-1]]) * count:
            time += delay
            if name not in without:
                records.append((time, kind, ids[name]))
    made.write(0, *records, (time + 1, "Leave", ids["main"]))
    return made.close()


PLANTED = [(["tiny"], 3000, 100), (["edge"], 1000, 10_000), (["slow"], 1000, 10_001),
           (["rare"], 999, 100), (["halo", "pack", "MPI_Send"], 1000, 100),
           (["kernel"], 1000, 100), (["!$omp atomic"], 1000, 100), (["flushed"], 1000, 100),
           (["flushed", "TRACE BUFFER FLUSH"], 1, 100)]
NAMES = {"main", *(name for stack, _, _ in PLANTED for name in stack)}
TINY = {"tiny", "edge", "flushed"}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return archive(tmp_path_factory.mktemp("planted"), PLANTED, {"kernel": "CUDA"})


@pytest.mark.parametrize("options, expected", [
    ([], TINY),
    (["--with-callers"], TINY | {"halo", "pack"}),
    (["--min-calls=999"], TINY | {"rare"}),
    (["--max-mean=1us"], TINY - {"edge"}),
    (["--keep=t*", "--keep=edge"], {"flushed"}),
    (["--exclude=slow", "--exclude=ha*"], {"slow", "halo"}),
    (["--exclude=slow", "--min-calls=2000"], {"slow", "tiny"}),
    (["--exclude=*", "--keep=main"], TINY | {"slow", "rare", "halo", "pack"}),
    (["--exclude=MPI_*"], set())])
def test_the_options_choose_the_regions(planted, options, expected):
    assert filtered(output("filter", planted, *options), NAMES) == expected
    rows = table("filter", planted, *options)
    assert {row["state"] for row in rows if row["excluded"] == "yes"} == expected


def test_the_saving_is_that_of_an_archive_without_the_regions(planted, tmp_path):
    smaller = archive(tmp_path, PLANTED, without=TINY)
    result = run("filter", planted)
    saved, whole = saved_records(result.stdout)
    assert saved_records(result.stderr) == [saved, whole] and saved == 2 * 5001
    assert whole - saved == saved_records(output("filter", smaller, "--exclude=main"))[1]
    before, after = ((each.parent / "run/0.evt").stat().st_size for each in (planted, smaller))
    estimate = sum(row["bytes"] for row in table("filter", planted) if row["excluded"] == "yes")
    assert estimate == pytest.approx(before - after, rel=0.05)


def test_a_name_is_one_literal_pattern(tmp_path):
    names = ["a*", "ab", "a?", "[ab]", "[!a]", "x y", " x", "x ", "x # y", "#", "x\\", "x\\ y",
             "\\", "\\#", "EXCLUDE", "INCLUDE", "MANGLED", "SCOREP_REGION_NAMES_END",
             "f INCLUDE *", "é", "operator[](int*) const", "_Z3fooi"]
    unwritable = ["x\nINCLUDE *", "x\ty", "x\ry", "\x1b[2J"]
    trace = archive(tmp_path, [([name], 1, 5) for name in names + unwritable])
    text = output("filter", trace, "--exclude=*", "--keep=main", "--keep=\nINCLUDE *")
    assert filtered(text, names + unwritable + ["main", "x", "y"]) == set(names)
    assert [pattern for pattern, mangled in parse(text) if mangled] == ["_Z3fooi"]
    assert "cannot spell" in text
    assert parse(output("filter", trace, "--exclude=foo(int)")) == [("_Z3fooi", True)]


@pytest.mark.parametrize("shape", ["bursts", "deep"])
def test_generated_runs_agree_with_their_profiles(tmp_path, shape):
    generate(tmp_path, "--shape", shape, "--records=2e4", "--ranks=2")
    trace = tmp_path / "run.paje"
    useful = {row["state"]: row for row in table("profile", trace) if row["category"] == "useful"}
    rows = table("filter", trace, "--min-calls=100", "--with-callers")
    assert {row["state"]: (row["calls"], row["records"]) for row in rows} == {
        name: (row["calls"], 2 * row["calls"]) for name, row in useful.items()}
    if shape == "bursts":
        assert parse(output("filter", trace)) == [("poll_queue", False)]
    for row in rows:
        assert float(row["mean"]) == pytest.approx(float(useful[row["state"]]["mean"]), abs=2e-9)


@pytest.mark.parametrize("name", ["motiv-partdiff-7", "casita-cloverleaf-openacc", "casita-sptc",
                                  "pipit-pingpong-papi", "motiv-mpi-pthread",
                                  "tracer-stencil4d-64"])
def test_only_the_functions_of_a_real_program_are_candidates(name):
    anchor = next(SHARED.glob(name + "/*.otf2"), None)
    if not anchor or not shutil.which("otf2-print"):
        pytest.skip("needs the shared traces and otf2-print")
    printed = subprocess.run(["otf2-print", "-A", anchor], capture_output=True, text=True).stdout
    own = set(re.findall(r'^REGION .*? Name: "(.*?)" <.*Paradigm: "?(?:USER|COMPILER)', printed,
                         re.M | re.I)) - {"MEASUREMENT OFF", "TRACE BUFFER FLUSH"}
    calls = Counter(re.findall(r'^ENTER .*Region: "(.*)" <', printed, re.M))
    expected = {name: count for name, count in calls.items() if name in own}
    assert {row["state"]: row["calls"] for row in table("filter", anchor)} == expected
    assert filtered(output("filter", anchor, "--exclude=*"), calls) == set(expected)


def test_the_file_never_replaces_a_part_of_the_trace(planted, tmp_path):
    assert output("filter", planted, "-o", tmp_path / "f") == ""
    assert (tmp_path / "f").read_text() == output("filter", planted)
    for part in ("run.otf2", "run.def", "run/0.evt"):
        before = (planted.parent / part).read_bytes()
        assert_refused(run("filter", planted, "-o", planted.parent / part), 1, "the trace itself")
        assert (planted.parent / part).read_bytes() == before
    assert_refused(run("filter", planted, "--max-mean=5%"), 2, "5%")
