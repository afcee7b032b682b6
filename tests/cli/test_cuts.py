"""Traces cut at many places: what is whole loads, no half is taken for a whole, and it is said."""
import gzip
import random
import zlib

import pytest
from harness import output, paje, problems, records, run, table, write

BODY = """
PushState 10 S a solver
SetVariable 10.25 V a 1234.5
StartLink 11 L 0 halo a 1
StartLink 12 L 0 halo a 12
EndLink 13 L 0 halo b 12
PushState 14 S b solve
PushState 15 S b solver
NewEvent 16 E b 4096
SetVariable 17 V a 15e3
"""
PRV = """#Paraver (01/02/2024 at 10:30):1000_ns:1(2):1:2(1:1,1:1),1
1:2:1:2:1:0:1000:1
c:1:1:2:1:2
1:1:1:1:1:0:100:13
2:1:1:1:1:0:40000001:1:60000019:12
1:1:1:1:1:100:900:1
2:1:1:1:1:150:60000019:1:42000050:123456
3:1:1:1:1:160:190:2:1:2:1:120:195:4096:77
2:1:1:1:1:200:60000019:0
2:1:1:1:1:300:60000019:12
1:1:1:1:1:900:1000:13
2:1:1:1:1:1000:42000050:654321
2:1:1:1:1:1000:40000001:0
"""
PCF = """STATES
1 Running
13 Group Communication
STATES_COLOR
1 {0,0,255}
EVENT_TYPE
0 60000019 User function
VALUES
1 inner
12 outer
"""
ROW = "LEVEL NODE SIZE 1\nalpha\n\nLEVEL THREAD SIZE 2\nfirst\nsecond\n"


def load(path, content):
    result = run("dump", write(path, content))
    assert result.returncode == 0, result.stderr
    return result.stdout, result.stderr


def check_cuts_within_lines(path, text, start, n_cuts):
    """Each gives the rows of the lines before it, and names its line; or it lost only a line end.
    A name that is new may be kept, with a word."""
    places = [size for size in range(start, len(text)) if text[size - 1] != "\n"]
    last_fields = [size for size in places if text.index("\n", size) - size < 5]
    whole = {}
    for size in {*last_fields, *random.Random(1).sample(places, n_cuts)}:
        begin, end = text.rindex("\n", 0, size) + 1, text.index("\n", size) + 1
        for stop in {begin, end} - whole.keys():
            whole[stop] = load(path, text[:stop])[0]
        rows, said = load(path, text[:size])
        place = f"{path.name}:{text.count(chr(10), 0, size) + 1}: The last line"
        if place not in said:
            assert (size, rows) == (end - 1, whole[end]), text[begin:size]
        elif "may be cut; it is kept" in said:
            assert text[begin:size].split()[-1][0].isalpha()
        else:
            assert rows == whole[begin], text[begin:size]


def test_paje(tmp_path):
    check_cuts_within_lines(tmp_path / "run.paje", paje(BODY), len(paje("")), 30)


def test_paje_header(tmp_path):
    text = paje(BODY)
    for size in random.Random(1).sample(range(10, len(paje(""))), 40):
        if text[size - 1] != "\n" != text[size]:
            assert "The last line" in load(tmp_path / "run.paje", text[:size])[1], text[:size]


def test_pj_dump(tmp_path):
    text = output("dump", write(tmp_path / "run.paje", paje(BODY)))
    check_cuts_within_lines(tmp_path / "run.pjdump", text, text.index("State"), 30)


@pytest.mark.parametrize("line", [
    "PopState 20 S a", "PushState 20 S a solver", 'PushState 20 S a "new"', "# a comment",
    "SetVariable 20 V a 12\r", "EndLink 20 L 0 halo b 1", "DestroyContainer 20 R b"])
def test_a_last_line_that_must_be_whole_needs_no_line_end(tmp_path, line):
    path = tmp_path / "run.paje"
    assert load(path, paje(BODY + line)[:-1]) == load(path, paje(BODY + line))


def test_a_container_is_not_taken_for_one_that_it_begins(tmp_path):
    text = paje("CreateContainer 0 a1 R n0 rank-2\nPushState 1 S a work\nPushState 2 S a1 work")
    path = tmp_path / "run.paje"
    assert "left out" in load(path, text + records("DestroyContainer 3 R a")[:-1])[1]
    ended = records("DestroyContainer 3 R a1\nDestroyContainer 4 R a")
    assert load(path, text + ended[:-1]) == load(path, text + ended)


@pytest.mark.parametrize("rest", ["", "12 17 V a 12"])
def test_zeros_that_a_crash_left_end_no_number(tmp_path, rest):
    path = tmp_path / "run.paje"
    rows, said = load(path, paje(BODY) + rest + "\0" * 4000)
    assert rows == load(path, paje(BODY))[0] and "cut" in said


@pytest.fixture
def prv(tmp_path):
    write(tmp_path / "run.pcf", PCF)
    write(tmp_path / "run.row", ROW)
    return write(tmp_path / "run.prv", PRV)


def test_prv(prv):
    assert load(prv, PRV[:-1]) == load(prv, PRV) and not problems(prv)
    check_cuts_within_lines(prv, PRV, PRV.index("c:1"), 30)


def test_a_prv_cut_between_lines_leaves_its_application_open(prv):
    lines = PRV.splitlines(keepends=True)
    for n_lines in range(5, len(lines)):
        assert "seems to be cut" in load(prv, "".join(lines[:n_lines]))[1]


@pytest.mark.parametrize("rest", ["", "2:1:1:1:1:3"])
def test_a_cut_prv_has_no_call_that_outlasts_its_records(prv, rest):
    kept = PRV[:PRV.index("2:1:1:1:1:200")].replace("1:2:1:2:1:0:1000:1", "1:2:1:2:1:0:400:1")
    write(prv, kept + rest)
    calls = table("profile", prv, "--type=Region")
    assert {row["state"]: row["inclusive"] * 10**9 for row in calls} == {
        "Application": 150, "outer": 150, "inner": 0}
    assert table("info", prv)["duration"] * 10**9 == 900


def test_a_prv_cut_in_its_header(prv):
    for size in range(9, PRV.index("\n") + 1, 3):
        result = run("info", write(prv, PRV[:size]))
        assert result.returncode in (0, 1) and "cut" in result.stderr, PRV[:size]


def names_in(rows):
    return {row.split(", ")[-1] for row in rows.splitlines() if row.startswith(("State", "Cont"))}


@pytest.mark.parametrize("ending, text, stand_ins", [
    (".pcf", PCF, {"Function 1", "Function 12"}), (".row", ROW, {"node 1", "rank 0", "rank 1"})],
    ids=["pcf", "row"])
def test_a_cut_companion_gives_no_half_name(prv, ending, text, stand_ins):
    """Only the very last name has nothing after it that could be missed."""
    allowed = names_in(output("dump", prv)) | stand_ins
    for size in range(1, text.rindex("\n", 0, -1), 2):
        if text[size - 1] == "\n" or text[:size].endswith(("alp", "alph", "alpha", "\na", "\nal")):
            continue
        write(prv.with_suffix(ending), text[:size])
        rows, said = load(prv, PRV)
        assert names_in(rows) <= allowed and "run" + ending in said, text[:size]


def test_a_damaged_heading_of_a_row(prv):
    write(prv.with_suffix(".row"), ROW.replace("NODE SIZE", "NODE\xa0SIZE"))
    rows, said = load(prv, PRV)
    assert {"node 1", "first"} < names_in(rows) and "run.row" in said


def test_a_row_that_lacks_lines(prv):
    write(prv.with_suffix(".row"), ROW.removesuffix("second\n"))
    rows, said = load(prv, PRV)
    assert {"first", "rank 1"} < names_in(rows) and "run.row" in said


@pytest.mark.parametrize("ending, text, lost", [(".pcf", PCF, "outer"), (".row", ROW, "second")],
                         ids=["pcf", "row"])
def test_a_cut_compressed_companion(prv, ending, text, lost):
    expected = names_in(output("dump", prv))
    prv.with_suffix(ending).unlink()
    write(prv.with_suffix(ending + ".gz"), gzip.compress(text.encode(), 0)[:-11])
    rows, said = load(prv, PRV)
    assert expected - names_in(rows) == {lost} and lost[:-2] not in rows
    assert f"run{ending}.gz" in said and "cut" in said


@pytest.mark.parametrize("name", ["run.paje", "run.pjdump", "run.prv"])
def test_compressed(prv, name):
    path = prv.with_name(name)
    text = PRV if path == prv else paje(BODY)
    text = output("dump", write(path, text)) if name == "run.pjdump" else text
    packed = gzip.compress(text.encode(), 0)
    for size in random.Random(1).sample(range(len(packed) - 250, len(packed)), 10):
        kept = zlib.decompressobj(31).decompress(packed[:size]).rpartition(b"\n")[0] + b"\n"
        rows, said = load(path, packed[:size])
        assert "gzip data ends too soon" in said and rows == load(path, kept)[0]


def test_every_trace_of_a_command_has_its_loss_reported(small, tmp_path):
    cut = write(tmp_path / "cut.paje", paje(BODY)[:-2])
    index = tmp_path / "cut.index"
    for command in [("compare", small, cut), ("render", small, cut, "-o", tmp_path / "a.svg"),
                    ("index", cut, "--index", index), ("profile", cut, "--index", index)]:
        assert "may be cut" in run(*command).stderr, command


def test_each_file_of_an_archive(otf2_archive):
    whole = table("info", otf2_archive)
    calls = {tuple(row.split(", ")[1:4] + row.split(", ")[6:])
             for row in output("dump", otf2_archive).splitlines() if row.startswith("State")}
    chance = random.Random(1)
    for name in ["run.otf2", "run.def", "run/1.def", "run/1.evt"]:
        path = otf2_archive.parent / name
        content = path.read_bytes()
        n_states = 0
        for size in sorted(chance.sample(range(len(content)), 15)):
            write(path, content[:size])
            result = run("dump", otf2_archive)
            assert result.returncode == (0 if "/" in name else 1) and name in result.stderr, size
            rows = [row.split(", ") for row in result.stdout.splitlines()
                    if row.startswith("State")]
            if name.endswith(".evt"):
                assert {tuple(row[1:4] + row[6:]) for row in rows} <= calls
                assert max(n_states, whole["states"] / 3) <= (n_states := len(rows))
        write(path, content)
