"""Merged runs and rotating sets against one run that had all counters."""
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import generate, output, paje, run, table, write

TRACES = Path(os.environ.get("LOOMVIEW_SHARED", "/nonexistent")) / "traces"
FILES = {"paje": "run.paje", "otf2": "run/traces.otf2", "paraver": "run.prv"}
FIRST, SECOND = "TOT_INS TOT_CYC LD_INS L1_DCM", "TOT_INS L2_DCM L3_TCM BR_INS BR_MSP"
INS = "PAPI_TOT_INS"


@pytest.fixture
def record(tmp_path_factory):
    def make(name, *sets, options=()):
        chosen = ["--counter-set=" + ",".join("PAPI_" + each for each in names.split())
                  for names in sets]
        return generate(tmp_path_factory.mktemp(name), "--ranks=4", "--records=1e5", "--format",
                        name, *chosen, *options, name=FILES[name])[0]
    return make


def rows(*arguments, key="state"):
    return {(row[key], row["metric"]): row for row in table("counters", *arguments)
            if row.get("type") != "State" and row[key]}


def assert_same_values(found, expected, tolerance=1e-9):
    assert len(expected) > 30
    assert {key: float(found[key]["value"]) for key in expected} == pytest.approx(
        {key: float(row["value"]) for key, row in expected.items()}, rel=tolerance)


@pytest.mark.parametrize("first, second", [("otf2", "otf2"), ("otf2", "paraver"),
                                           ("paraver", "paje")])
def test_two_runs_give_the_values_of_one_with_all_counters(record, first, second):
    whole, a, b = record(first, f"{FIRST} {SECOND}"), record(first, FIRST), record(second, SECOND)
    for grouping, key in [("thread", "container"), ("path", "path"), ("state", "state")]:
        found = rows(a, "--merge", b, "--by", grouping, key=key)
        assert_same_values(found, rows(whole, "--by", grouping, key=key))
    sources = {metric: (row["basis"], row["runs"], row["anchor"], row["disagreement"])
               for (state, metric), row in found.items() if state == "stencil"}
    assert sources["IPC"] == ("measured", "1", "", 0)
    assert sources["L2_MPKI"] == ("scaled", "2", INS, 0)
    assert sources["L2_miss_ratio"] == ("estimated", "1+2", INS, 0)
    assert "disagree" not in run("counters", a, "--merge", b).stderr


def test_a_run_that_differs_is_scaled_and_reported(record):
    whole, a = record("otf2", f"{FIRST} {SECOND}"), record("otf2", FIRST)
    b = record("paraver", SECOND, options=["--slow-rank=1", "--slow-factor=2"])
    found, expected, own = rows(a, "--merge", b), rows(whole), rows(b)
    for metric in ["L2_miss_ratio", "PAPI_L2_DCM"]:
        assert float(found["stencil", metric]["value"]) == pytest.approx(
            float(expected["stencil", metric]["value"]), rel=1e-3)
    assert float(found["stencil", "IPC"]["disagreement"]) == pytest.approx(
        own["stencil", INS]["value"] / expected["stencil", INS]["value"] - 1)
    waits = [key for key in own if key[0].startswith("MPI_") and key[1] == "PAPI_L2_DCM"]
    assert any(own[key]["value"] != expected[key]["value"] for key in waits)
    assert all((found[key]["value"], found[key]["anchor"]) == (own[key]["value"], "")
               for key in waits)
    wait = found["MPI_Recv", "L2_miss_ratio"]
    assert float(wait["value"]) == pytest.approx(4 ** 3 / 5 ** 3, rel=1e-2)
    assert wait["anchor"] == "time"
    assert "disagree by more than 5" in run("counters", a, "--merge", b).stderr


@pytest.mark.parametrize("shared, anchor", [("TOT_CYC", "PAPI_TOT_CYC"), ("", "time")])
def test_other_anchors_and_three_runs(record, shared, anchor):
    a, b, c = (record("otf2", f"{shared} {name}") for name in ["L1_DCM", "L2_DCM", "L3_TCM"])
    row = rows(a, "--merge", b, "--merge", c)["stencil", "L3_miss_ratio"]
    assert (row["anchor"], row["runs"]) == (anchor, "2+3")
    assert float(row["value"]) == pytest.approx(5 ** 3 / 7 ** 3, rel=1e-3)


def test_paths_of_only_one_run_are_kept(tmp_path):
    def trace(name, counter, state):
        return write(tmp_path / name, paje(
            f"DefineVariableType v R {counter}\nSetVariable 0 v a 0\nSetState 0 S a work\n"
            f"SetVariable 1 v a 10\nSetState 1 S a {state}\nSetVariable 2 v a 30\n"))
    runs = trace("a.paje", "PAPI_L1_DCM", "old"), trace("b.paje", "PAPI_L2_DCM", "new")
    found = rows(runs[0], "--merge", runs[1])
    assert [found[state, "PAPI_L2_DCM"]["value"] for state in ["work", "old", "new"]] == [
        10, None, 20]
    for grouping in ["state", "container", "path", "thread"]:
        output("render", *runs, "--view=counters", "--by", grouping, "-o", tmp_path / "chart.png")


def test_rotating_sets_are_estimated(record):
    expected = rows(record("paraver", f"{FIRST} {SECOND}"))["stencil", "L2_miss_ratio"]
    found = rows(record("paraver", FIRST, SECOND))
    row = found["stencil", "L2_miss_ratio"]
    assert (row["basis"], row["anchor"], found["stencil", "IPC"]["basis"]) == (
        "estimated", INS, "measured")
    assert float(row["value"]) == pytest.approx(float(expected["value"]), rel=1e-3)


def test_advice_is_given_for_what_was_asked(record):
    trace = record("otf2", "TOT_INS TOT_CYC")
    assert len(run("counters", trace).stderr.splitlines()) == 1
    asked = run("counters", trace, "--metric=L2_miss_ratio", "--metric=x=br_msp/tot_ins").stderr
    wanted = f"{INS},PAPI_L2_DCM,PAPI_L2_DCA,PAPI_BR_MSP"
    assert re.findall(r"SCOREP_METRIC_PAPI=(.*)", asked) == [wanted]
    assert ElementTree.fromstring(re.search("<set.*", asked)[0]).text == wanted
    sets = [line.split(",") for line in
            re.findall(r"SCOREP_METRIC_PAPI=(.*)", run("counters", trace, "--advice").stderr)]
    assert len(sets) > 2 and all(names[0] == INS and 1 < len(names) <= 4 for names in sets)


@pytest.mark.skipif(not TRACES.is_dir(), reason="the real traces are absent")
def test_a_real_trace_with_rotating_sets():
    """Counters of different sets, each per instruction of its own, give the estimate."""
    trace = TRACES / "paraver/btB_models.prv"
    counters = [row["metric"] for row in table("counters", trace, "--type=State")
                if row["state"] == "Running" and not row["formula"] and row["value"]]
    options = [f"--metric=ratio{i}='{name}'/L1_DCM" for i, name in enumerate(counters)]
    options += [f"--metric=each{i}='{name}'/TOT_INS" for i, name in enumerate(counters)]
    found = {row["metric"]: row for row in table("counters", trace, "--type=State", *options)
             if row["state"] == "Running"}
    estimates = [i for i in range(len(counters)) if found[f"ratio{i}"]["basis"] == "estimated"]
    assert estimates
    for i in estimates:
        assert float(found[f"ratio{i}"]["value"]) == pytest.approx(
            float(1000 * found[f"each{i}"]["value"] / found["L1_MPKI"]["value"]), rel=0.05)
