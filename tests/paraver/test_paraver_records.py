"""Small Paraver files: headers, companions, damage and the meanings of events."""
import gzip
import json
import os
import subprocess
from decimal import Decimal

import pytest
from harness import assert_refused, dump, output, problems, run, table, write

HEADER = "#Paraver (01/02/2024 at 10:30):100_ns:1(2):1:2(1:1,1:1),1\n"
BODY = """c:1:1:2:1:2
1:1:1:1:1:0:60:1
1:2:1:2:1:0:100:1
2:1:1:1:1:10:60000019:1
1:1:1:1:1:60:100:4
2:1:1:1:1:60:50000001:1:42000050:900
3:1:1:1:1:60:90:2:1:2:1:20:95:512:7
2:1:1:1:1:90:50000001:0:42000050:30:60000019:0
"""
PCF = """STATES
1 Busy
4\tSending
STATES_COLOR
1 { 1, 2, 3}
EVENT_TYPE
0 60000019 User function
VALUES
1 solve
2 a_lon..name [a_long_function_name]
EVENT_TYPE
0 800 Residual
PRECISION 2
"""
ROW = "LEVEL NODE SIZE 1\nalpha\n\nLEVEL THREAD SIZE 2\nTHREAD 1.1.1\nhelper\n"
TIMES = {"Busy": 160, "Sending": 40, "solve": 50, "MPI_Send": 30}


@pytest.fixture
def make(tmp_path):
    def files(body=BODY, header=HEADER, change=str):
        write(tmp_path / "run.pcf", change(PCF))
        write(tmp_path / "run.row", change(ROW))
        return write(tmp_path / "run.prv", change(header + body))
    return files


def times(trace, *arguments):
    return {row["state"]: row["exclusive"] * 10**9 for row in table("profile", trace, *arguments)}


def kinds(trace):
    return {problem["kind"]: problem["count"] for problem in problems(trace)}


def paths(trace):
    return sorted({row["container"] for row in table("profile", trace, "--by=container")})


def events(*items):
    return "".join(f"2:1:1:1:1:{item}\n" for item in items)


@pytest.mark.parametrize("change", [
    str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text,
    lambda text: text.replace("\n", " \n"), lambda text: text.rstrip("\n"),
    lambda text: text + "\n\n"])
def test_spellings_of_the_files(make, change):
    trace = make(change=change)
    assert (times(trace), kinds(trace)) == (TIMES, {})
    assert paths(trace) == ["alpha/helper", "alpha/rank 0"]


@pytest.mark.parametrize("rest, scale", [
    ("100_ns:0:1:2(1:0,1:0)", 1), ("000100_ns:2:1:2(1:1,1:2),0", 1),
    ("100_ns:2(12,9):1:2:(1:1,1:2)", 1), ("100:0:1:2(1:0,1:0)", 1000),
    ("100_us:0:1:2(1:0,1:0)", 1000), ("100_ms:0:1:2(1:0,1:0)", 10**6),
    ("5_ns:0:2:2(1:0,1:0),1(1:0),1", 1), ("100_ns:0:2:2(1:0,1:0):1(1:0),1", 1),
    ("100_ns:0:2:2(1:0,1:0),1:1(1:0),0", 1),
    pytest.param("100_ns:0:1:90002(1:0,1:0" + ",0:0" * 90000 + ")", 1, id="long")])
def test_headers(make, rest, scale):
    trace = make(header=f"#PARAVER (01/02/24 at 10:30):{rest}\n")
    assert (times(trace), kinds(trace)) == ({k: v * scale for k, v in TIMES.items()}, {})


@pytest.mark.parametrize("rest, word", [
    ("100_ns:0:1:1(4000000000:1)", "limit"), ("100_ns:0:1:99999999999999999999(1:1)", "limit"),
    ("100_ns:0:1:2(1500000:1,1500000:1)", "limit"), ("100_ns:0:1:3(1:1,1:", "damaged"),
    ("100_ns:0:1000000:1(1:1)", "damaged"), ("", "damaged")])
def test_bad_headers_are_refused(make, rest, word):
    assert_refused(run("info", make(header=f"#Paraver (date):{rest}\n")), 1, "run.prv", word)


@pytest.mark.parametrize("end", ["\r", "\0\n"])
def test_odd_line_ends_of_companions(make, end):
    trace = make(change=lambda text: text if text.startswith("#") else text.replace("\n", end))
    assert (times(trace), paths(trace)) == (TIMES, ["alpha/helper", "alpha/rank 0"])


def test_missing_companions(make):
    trace = make()
    trace.with_suffix(".row").unlink()
    assert (paths(trace), kinds(trace)) == (["node 1/rank 0", "node 1/rank 1"], {})
    write(trace.with_suffix(".pcf"), "")
    assert kinds(trace) == {"missing_pcf": 1}
    trace.with_suffix(".pcf").unlink()
    assert kinds(trace) == {"missing_pcf": 1}
    assert times(trace) == {"Running": 160, "Blocking Send": 40, "Function 1": 50, "MPI_Send": 30}


@pytest.mark.parametrize("opened", ["RUN.PCF", "run.row", "Run.Prv.gz", ""])
def test_any_part_opens_the_trace(tmp_path, opened):
    write(tmp_path / "Run.Prv.gz", gzip.compress((HEADER + BODY).encode()))
    write(tmp_path / "RUN.PCF", PCF)
    write(tmp_path / "run.row", ROW)
    assert times(tmp_path / opened) == TIMES


@pytest.mark.parametrize("line, kind", [
    ("1:1:1:1:1:0:60", "malformed_record"), ("1:1:1:1:1:0:60:1:1", "malformed_record"),
    ("2:1:1:1:1:5:700", "malformed_record"), ("2:1:1:1:1:5:700:x", "malformed_record"),
    ("2:1:1:1:1:5:700:18446744073709551616", "malformed_record"), ("2:", "malformed_record"),
    ("2:1:1:1:1:-5:700:1", "malformed_record"), ("c:1:1:9:1", "malformed_record"),
    ("hello", "malformed_record"), ("1:1:1:3:1:0:60:1", "undeclared_thread"),
    ("3:1:1:1:1:60:90:2:1:2:0:20:95:512:7", "undeclared_thread"),
    ("1:1:1:1:1:60:50:1", "state_ends_before_it_begins")])
def test_a_bad_line_costs_only_itself(make, line, kind):
    trace = make(line + "\n" + BODY)
    assert times(trace) == TIMES
    assert [(p["kind"], p["first"]) for p in problems(trace)] == [(kind, "run.prv:2")]


def test_a_file_cut_within_a_line_says_so(make):
    body = "1:1:1:1:1:0:30:1\n2:1:1:1:1:30:50000001:41\n"
    for length in range(body.index("\n") + 2, len(body)):
        trace = make(body[:length])
        assert times(trace)["Busy"] == 30
        assert set(kinds(trace)) & {"malformed_record", "file_cut_short"}


def test_late_events_are_sorted_without_a_word(make):
    trace = make("".join(reversed(BODY.splitlines(keepends=True))))
    assert (times(trace), kinds(trace)) == (TIMES, {})


def test_stray_leaves_are_ignored_and_mpi_calls_replace_each_other(make):
    trace = make(events("0:60000019:0:50000001:0", "10:60000019:2", "20:50000001:1",
                        "25:60000002:0", "30:50000002:8", "50:50000002:0"))
    assert times(trace) == {"a_long_function_name": 60, "MPI_Send": 10, "MPI_Barrier": 20}
    assert kinds(trace) == {}


def test_holding_a_lock_is_no_waiting(make):
    trace = make(events("10:60000006:3", "30:60000006:6", "70:60000006:5", "75:60000006:0"))
    assert times(trace) == {"OpenMP lock": 20, "OpenMP unlock": 5}


VALUES = events("0:700:1", "10:700:2", "30:700:0", "60:700:0")


@pytest.mark.parametrize("meaning, kind, expected", [
    ("state", "Event 700", {"1": 10, "2": 20}), ("stack", "Event 700", {"1": 40, "2": 20}),
    ("call", "Region", {"Function 1": 40, "Function 2": 20})])
def test_meanings_that_give_states(make, meaning, kind, expected):
    assert times(make(VALUES), "--event-type=9=ignore", f"--event-type=700={meaning}",
                 "--type", kind) == expected


@pytest.mark.parametrize("meaning, expected", [
    ("point", (0, 4, 0)), ("level", (0, 0, 4)), ("delta", (0, 0, 4)), ("ignore", (0, 0, 0))])
def test_other_meanings(make, meaning, expected):
    info = table("info", make(VALUES), f"--event-type=700={meaning}")
    assert (info["states"], info["events"], info["counter_updates"]) == expected


@pytest.mark.parametrize("choice", ["700", "x=state", "700=banana"])
def test_a_bad_meaning_is_a_usage_error(make, choice):
    assert_refused(run("info", make(), "--event-type", choice), 2, choice, "stack")


def test_precision_and_sign_of_numbers(make):
    levels = dump(make(events("0:800:150", "50:800:-25")))["Variable"]
    assert [(row[1], row[5]) for row in levels] == \
        [("Residual", Decimal("1.5")), ("Residual", Decimal("-0.25"))]


def test_an_unknown_type_with_many_values_is_a_number(make):
    info = table("info", make(events(*(f"{i}:700:{i + 1}" for i in range(3000)))))
    assert (info["states"], info["counter_updates"]) == (0, 3000)


@pytest.mark.parametrize("shape", ["ring", "overlap", "deep"])
def test_a_generated_run_gives_its_true_profile_on_any_number_of_threads(tmp_path, shape):
    trace, truth = tmp_path / "run.prv", tmp_path / "run.json"
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--format=paraver", f"--shape={shape}",
                    "--records=100000", "--counters=2", "--callers=2", "-o", trace,
                    "--truth", truth], check=True)

    def figures(rows):
        return {row["state"]: (row["calls"], row["inclusive"], row["exclusive"]) for row in rows}
    true = json.loads(truth.read_text(), parse_float=Decimal)
    assert figures(table("profile", trace, "--type=Region")) == figures(true["by_state"])
    assert (table("info", trace)["messages"], kinds(trace)) == (true["messages"], {})
    assert len({output("dump", trace, env={"LOOMVIEW_THREADS": n}) for n in "127"}) == 1
