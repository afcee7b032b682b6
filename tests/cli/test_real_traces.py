"""Other tools' traces in ../shared, against their manifest, their EXPECT lines and pj_dump."""
import csv
import os
import shutil
import subprocess
from collections import defaultdict
from decimal import Decimal as D
from pathlib import Path

import pytest
from harness import dump, output, parse_dump, problems, states, table, write

FOLDER = Path(os.environ["LOOMVIEW_SHARED"]) / "traces/paje"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared is absent")

MANIFEST = {row["file"]: row for row in csv.DictReader(
    (FOLDER / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t")} if FOLDER.is_dir() else {}
PER_SECOND = {"s": 1, "ms": 1000}


@pytest.mark.parametrize("name", MANIFEST)
def test_counts_and_range_match_the_manifest(name):
    expected, info = MANIFEST[name], table("info", FOLDER / name)
    for ours, theirs in [("containers", "containers"), ("states", "states"), ("events", "events"),
                         ("messages", "links"), ("counter_updates", "variable_updates")]:
        if expected[theirs] != "-":
            assert info[ours] == int(expected[theirs]), ours
    is_dump = name.endswith(".pjdump")
    assert info["format"] == ("pjdump" if is_dump else "paje")
    if not is_dump:
        is_ms = expected["producer"].startswith(("StarPU", "EZTrace"))
        assert info["time_unit"] == ("ms" if is_ms else "s")
    unit = PER_SECOND[info["time_unit"]]
    assert abs(info["start"] - D(expected["t_min"]) / unit) <= D("1e-9")
    assert abs(info["start"] + info["duration"] - D(expected["t_max"]) / unit) <= D("1e-9")


@pytest.mark.parametrize("name", sorted(p.name for p in FOLDER.glob("halo*.paje")))
def test_the_halo_runs_load_cleanly(name):
    info = table("info", FOLDER / name)
    assert (info["containers"], info["problems"]) == (64, [])


def comparable(kind, rows):
    """Names first and numbers last, in an order that rounding does not change."""
    split = [(tuple(f for f in row[:8] if isinstance(f, str)),
              tuple(float(f) for f in row if not isinstance(f, str))) for row in rows]
    if kind == "Container":
        split = [(names, numbers[:2]) for names, numbers in split]
    return sorted(split, key=lambda row: (row[0], [round(n, 7) for n in row[1]]))


@pytest.mark.skipif(not shutil.which("pj_dump"), reason="pj_dump is not installed")
@pytest.mark.parametrize("name", [name for name, row in MANIFEST.items()
                                  if row["pj_dump_accepts"].startswith("yes")])
def test_dump_agrees_with_pj_dump(name):
    theirs = parse_dump(subprocess.check_output(
        ["pj_dump", "-n", "-l", "9", "-e", "1e30", FOLDER / name], text=True))
    ours = dump(FOLDER / name)
    # pj_dump ends whatever is still open at the last line's time, not at the largest.
    their_end, our_end = (float(rows["Container"][0][3]) for rows in (theirs, ours))
    ends_early = their_end != pytest.approx(our_end, rel=1e-5)
    if ends_early:  # and it loses some updates near that time
        for rows in (theirs, ours):
            rows["Variable"] = [row for row in rows["Variable"] if row[3] < 0.99 * their_end]
    peaks = defaultdict(float)
    for row in ours["Variable"]:
        peaks[row[:2]] = max(peaks[row[:2]], abs(float(row[5])))

    for kind in ["Container", "State", "Event", "Variable", "Link"]:
        assert len(ours[kind]) == len(theirs[kind]), kind
        for (names, numbers), (their_names, their_numbers) in zip(
                comparable(kind, ours[kind]), comparable(kind, theirs[kind])):
            assert names == their_names
            # It prints containers to 6 digits, and keeps variables as floats.
            slack = {"Container": [1e-5 * abs(number) for number in numbers],
                     "Variable": [0, 0, 0, 1e-6 * peaks[names]]}.get(kind, [0] * 4)
            is_cut = ends_early and kind != "Event" and numbers[1] == our_end
            for column, (a, b) in enumerate(zip(numbers, their_numbers)):
                if not (is_cut and column in (1, 2)):
                    assert abs(a - b) <= slack[column] + 2.1e-9, (kind, names)


def is_ambiguous_as_dump(rows):
    names = [row[5] for row in rows["Container"]]
    return any(names.count(name) > 1 for name in {row[0] for row in rows["State"]})


@pytest.mark.parametrize("name", MANIFEST)
def test_a_dump_reads_back_to_the_same_profile(name, tmp_path):
    text = output("dump", FOLDER / name)
    copy = write(tmp_path / "copy.pjdump", text)
    unit = "--time-unit=" + table("info", FOLDER / name)["time_unit"]
    # A dump has only names, so the states of containers that share one cannot be told apart.
    columns = ["type", "state", "calls"] + ([] if is_ambiguous_as_dump(parse_dump(text)) else
                                            ["inclusive", "exclusive", "min", "max"])
    original, again = (sorted([row[column] for column in columns] for row in rows)
                       for rows in (table("profile", FOLDER / name), table("profile", copy, unit)))
    assert again == original


def case(name):
    return FOLDER / "cases" / f"{name}.trace"


RED_GREEN = [("red", 1, 5, 0), ("green", 5, 10, 0)]
EPOCH_CASE = "s_epoch_times"
# The states, and the number of problems where the case says.
STATE_CASES = {
    "r5_size_field": ([("init", 0, 1, 0), ("send", 2, 3, 0), ("wait", 4, 5, 0)], 1),
    "r6_same_name_migration": ([("run", 1, 4, 0), ("run", 4, 9, 0)], 0),
    "r7_quoted_values": ([("gemm", 1, 2, 0), ("gemm", 2, 3, 0), ("a, b", 3, 10, 0)], 0),
    "s_after_destroy": ([("red", 1, 3, 0), ("green", 5, 7, 0)], ...),
    "s_crlf": (RED_GREEN, 0),
    "s_cut_line": ([("red", 1, 5, 0), ("green", 5, 5, 0)], 1),
    "s_decimal_comma": ([("red", 1.5, 2.5, 0)], None),
    "s_hash_in_word": ([("P#0", 1, 10, 0)], 0),
    "s_multifile": (RED_GREEN + [("yellow", 0, 10, 0)], 0),
    "s_name_for_alias": (RED_GREEN, 0),
    "s_no_final_newline": ([("red", 1, 5, 0), ("green", 5, 7, 0)], 0),
    "s_pop_empty": ([("red", 1, 2, 0), ("green", 4, 5, 0)], 1),
    "s_reset": ([("red", 1, 5, 0), ("green", 2, 5, 1)], 0),
    "s_set_on_stack": ([("red", 1, 5, 0), ("green", 2, 5, 1), ("yellow", 5, 7, 0)], 0),
    "s_trailing_comment": ([("red", 1, 10, 0)], 0),
    "s_unsorted_row": ([("red", 1, 3, 0), ("yellow", 3, 5, 0), ("green", 5, 10, 0)], 1),
}
LINK_CASES = {
    "r1_unmatched_links": ([(1, 2)], 2),
    "r8_receive_before_send": ([(3, 2)], 1),
    "s_key_reuse": ([(1, 2), (3, 4)], 0),
    "s_link_values_differ": ([(1, 2)], 0),
}
VARIABLE_CASES = {
    "r3_nanosecond_variable": [(D("1e-9"), D("2e-9"), D("2e16")), (D("2e-9"), 1, 0),
                               (1, 10, 16777217)],
    "s_add_before_set": [(1, 3, 2), (3, 10, 5)],
}


def assert_problem_count(name, expected):
    """... stands for any but none, and None for any."""
    count = sum(problem["count"] for problem in problems(case(name)))
    assert expected is None or (count > 0 if expected is ... else count == expected)


def test_every_case_is_checked():
    assert {path.stem for path in (FOLDER / "cases").glob("*.trace")} == {
        *STATE_CASES, *LINK_CASES, *VARIABLE_CASES, EPOCH_CASE}


@pytest.mark.parametrize("name", STATE_CASES)
def test_state_case(name):
    expected, n_problems = STATE_CASES[name]
    assert sorted(row[1:] for row in states(case(name))) == sorted(expected)
    assert_problem_count(name, n_problems)


@pytest.mark.parametrize("name", LINK_CASES)
def test_link_case(name):
    expected, n_problems = LINK_CASES[name]
    assert sorted(row[2:4] + row[6:] for row in dump(case(name))["Link"]) == [
        (*span, "alpha", "beta") for span in expected]
    assert_problem_count(name, n_problems)


@pytest.mark.parametrize("name", VARIABLE_CASES)
def test_variable_case(name):
    assert [(*row[:4], row[5]) for row in dump(case(name))["Variable"]] == [
        ("alpha", "Load", *step) for step in VARIABLE_CASES[name]]


def test_epoch_case():
    assert {name: end - start for _, name, start, end, _ in states(case(EPOCH_CASE))} == {
        "red": D("1e-7"), "green": D("1e-7")}


def test_cases_put_states_on_the_right_containers():
    assert sorted((row["container"], row["inclusive"]) for row in table(
        "profile", case("r6_same_name_migration"), "--by=container")) == [
            ("alpha/job", 3), ("beta/job", 5)]
    included = states(case("s_multifile"), "--containers=gamma")
    assert [row[1:] for row in included] == sorted(RED_GREEN)
