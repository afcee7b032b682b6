"""Real Paraver traces against their manifest and paramedir's tables, and the small known cases."""
import csv
import os
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from harness import dump, output, problems, table

FOLDER = Path(os.environ["LOOMVIEW_SHARED"]) / "traces/paraver"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the real traces are not here")


def read_rows(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


MANIFEST = {row["file"]: row for row in read_rows(FOLDER / "MANIFEST.tsv")} \
    if FOLDER.is_dir() else {}
# States that end before they begin are left out here, and blank out others in paramedir.
BACKWARD = "compss_cholesky.prv"
TRUSTED = [name for name in MANIFEST if name != BACKWARD]
WITH_MPI = [name for name in TRUSTED if (FOLDER / f"{name.split('.')[0]}.mpi.csv").exists()]
PROBLEMS = {"compss_cholesky.prv": {"state_ends_before_it_begins": 24},
            "epoch4_dimemas_ideal.prv.gz": {"overlapping_states": 8}}


def ns(seconds):
    return int(seconds * 10**9)


def by_thread(trace, kind, figure, keeps):
    threads = {}
    for row in table("profile", trace, "--by=container", "--type", kind):
        # paramedir does not see calls that take no time.
        if keeps(row["state"]) and row["exclusive"]:
            threads.setdefault(row["container"], Counter())[row["state"]] += figure(row)
    return sorted(sorted(figures.items()) for figures in threads.values())


def paramedir_rows(path):
    text = path.read_text().split("\n\n")[0]
    lines = [line.rstrip("\t").split("\t") for line in text.split("\n")]
    names = [name.replace("Unknown state 15", "Others") for name in lines[0][1:]]
    return [dict(zip(names, line[1:])) for line in lines[1:]]


def expected(name, kind, keeps):
    threads = (sorted((state, int(Decimal(cell))) for state, cell in row.items()
                      if keeps(state) and Decimal(cell))
               for row in paramedir_rows(FOLDER / f"{name.split('.')[0]}.{kind}.csv"))
    return sorted(thread for thread in threads if thread)


def exclusive(row):
    return ns(row["exclusive"])


@pytest.mark.parametrize("name", MANIFEST)
def test_counts_and_problems_match_the_manifest(name):
    row, info = MANIFEST[name], table("info", FOLDER / name)
    found = {problem["kind"]: problem["count"] for problem in info["problems"]}
    assert found == PROBLEMS.get(name, {})
    assert (info["format"], info["messages"]) == ("paraver", int(row["messages"]))
    states = [r["calls"] for r in table("profile", FOLDER / name) if r["type"] == "State"]
    assert sum(states) + found.get("state_ends_before_it_begins", 0) == int(row["state_records"])


@pytest.mark.parametrize("name", [n for n in TRUSTED if MANIFEST[n]["state_records"] != "0"])
def test_state_times_match_paramedir(name):
    def keeps(state):
        return state != "Idle"  # paramedir adds the time without a state
    assert by_thread(FOLDER / name, "State", exclusive, keeps) == expected(name, "states", keeps)


def test_threads_without_backward_states_match_paramedir():
    def keeps(state):
        return state != "Idle"
    theirs = expected(BACKWARD, "states", keeps)
    found = by_thread(FOLDER / BACKWARD, "State", exclusive, keeps)
    assert (len(found), sum(thread in theirs for thread in found)) == (8, 3)


def is_mpi(state):
    return state.startswith("MPI_")


@pytest.mark.parametrize("name", WITH_MPI)
def test_mpi_times_and_calls_match_paramedir(name):
    trace = FOLDER / name
    assert by_thread(trace, "Region", lambda row: ns(row["inclusive"]), is_mpi) == \
        expected(name, "mpi", is_mpi)
    instant = Counter()  # the ideal network makes calls of no length, which paramedir does not see
    if name == "epoch4_dimemas_ideal.prv.gz":
        instant.update((row[0], row[6]) for row in dump(trace, "--type=Region")["State"]
                       if row[4] == 0)

    def calls(row):
        return row["calls"] - instant[row["container"].split("/")[-1], row["state"]]
    assert by_thread(trace, "Region", calls, is_mpi) == expected(name, "mpicalls", is_mpi)


@pytest.mark.parametrize("name, kind", [(name, "states") for name in TRUSTED]
                         + [(name, "mpi") for name in WITH_MPI])
def test_the_rest_of_the_run_is_what_paramedir_calls_idle_or_outside(name, kind):
    rest = ("Idle", "Unknown state 0", "Outside MPI", "End")
    theirs = [sum(int(Decimal(row.get(state, 0))) for state in rest)
              for row in paramedir_rows(FOLDER / f"{name.split('.')[0]}.{kind}.csv")]
    busy = Counter()
    for row in table("profile", FOLDER / name, "--by=container"):
        if kind == "states" and row["type"] == "State" and row["state"] != "Idle":
            busy[row["container"]] += exclusive(row)
        elif kind == "mpi" and row["type"] == "Region" and is_mpi(row["state"]):
            busy[row["container"]] += ns(row["inclusive"])
    duration = ns(table("info", FOLDER / name)["duration"])
    found = [duration - time for time in busy.values()] + [duration] * (len(theirs) - len(busy))
    assert sorted(found) == sorted(theirs)


@pytest.mark.parametrize("name", [n for n in TRUSTED if MANIFEST[n]["state_records"] != "0"])
def test_totals_and_imbalance_follow_from_paramedir(name):
    threads = [dict(thread) for thread in expected(name, "states", lambda state: state != "Idle")]
    rows = [row for row in table("profile", FOLDER / name, "--type=State")
            if row["state"] != "Idle"]
    assert rows
    for row in rows:
        times = [thread.get(row["state"], 0) for thread in threads]
        assert exclusive(row) == sum(times)
        assert abs(ns(row["imbalance"]) - (max(times) - Decimal(sum(times)) / len(times))) <= 0.5


@pytest.mark.parametrize("name", ["epoch_4proc.prv.gz", "lulesh_uncore_chop.prv"])
def test_the_number_of_threads_changes_nothing(name):
    dumps = {output("dump", FOLDER / name, env={"LOOMVIEW_THREADS": n}) for n in "127"}
    assert len(dumps) == 1


CASES = {
    "r1_u64_value": {"odd": 100, "even": 100, "huge": 100, "five billion": 100},
    "r2_pcf_negative": {"minus four": 100, "all ones": 100},
    "r3_70000_threads": {"Running": 190},
    "r5_pcf_empty_values": {"Running": 100, "solve": 30},
    "r6_many_values": {str(value): 10 for value in range(1, 131)},
    "r7_mpi_inside_functions": {"Running": 100, "outer": 40, "inner": 25, "MPI_Send": 15},
    "k1_overlap": {"Running": 60, "Waiting a message": 20},
    "k2_gaps": {"Running": 20, "Waiting a message": 20},
    "k3_open_state": {"Running": 40, "Waiting a message": 60},
    "k4_short_header": {"Running": 40, "Waiting a message": 60},
    "k7_colon_before_paren": {"Running": 100},
    "k9_pcf_blank_spaces": {"Running": 100},
    "k10_ms": {"Running": 100_000_000},
    "k11_zero_length": {"Running": 50, "Waiting a message": 0, "Synchronization": 50},
    "k12_truncated": {"Running": 50},
}
CASE_PROBLEMS = {"k1_overlap": ["k1_overlap.prv:3"], "k12_truncated": ["k12_truncated.prv:3"]}


def times(case, *arguments):
    return {row["state"]: exclusive(row)
            for row in table("profile", FOLDER / f"cases/{case}.prv", *arguments)}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    assert times(case) == CASES[case]
    assert [problem["first"] for problem in problems(FOLDER / f"cases/{case}.prv")
            if problem["kind"] != "missing_pcf"] == CASE_PROBLEMS.get(case, [])


def test_a_range_clips_values():
    assert times("r4_clip_export", "--from=2000ns", "--to=3000ns") == \
        {"4": 100, "6": 50, "8": 750, "9": 100}


def test_70000_threads_stay_apart():
    trace = FOLDER / "cases/r3_70000_threads.prv"
    assert table("info", trace)["containers"] == 70000 + 2 + 1
    assert {row["container"].split("/")[-1]: exclusive(row)
            for row in table("profile", trace, "--by=container")} == \
        {"thread 0.0": 100, "thread 0.65999": 60, "thread 1.0": 30}
