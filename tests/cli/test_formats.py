"""What each output format looks like, and that a trace's text stays text in it."""
import csv
import io
import re
import unicodedata

import pytest
from harness import output, paje, states, table, write

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "--A1", " =1", "\t=1", "-inf"]
ORDINARY = ["-1", "+2.5", "-1e-3", "-", "a-b", "a=b", "a, b", "a;=b", 'say"hi', "naïve", "計算",
            "a/b", "back\\slash", "#$%&_{}^~<>|", "[x]", "*", "a--b", "%s%n", "i", "tab\there"]
CONTROLS = ["\x1b[2J", "\x1b]0;title\x07", "c1\u009b2J", "del\x7f", "bidi\u202eevil", "sep\u2028x"]
MANGLED = {"_ZN6solver4stepEi": "solver::step(int)", "__mesh_MOD_refine": "mesh::refine",
           "mesh_mp_coarsen_": "mesh::coarsen", "_Znot_a_symbol": "_Znot_a_symbol"}
NAMES = FORMULAS + ORDINARY + CONTROLS + list(MANGLED)


def trace_of(folder, names):
    """The first name has the most time, so tables keep this order."""
    lines, time = [], 0
    for index, name in enumerate(names):
        lines.append(f"SetState {time} S a " + (name if '"' in name else f'"{name}"'))
        time += len(names) - index
    return write(folder / "names.paje", paje("\n".join(lines) + f"\nPopState {time} S a"))


@pytest.fixture
def awkward(tmp_path):
    return trace_of(tmp_path, NAMES)


def test_a_long_name_ends_its_line_and_the_numbers_stay_aligned(tmp_path):
    lines = output("profile", trace_of(tmp_path, ["x" * 65, "brief"])).splitlines()
    assert lines[1] == "Call  " + "x" * 65
    assert [line[:26] for line in lines[2:]] == ["             Useful work  ",
                                                 "Call  brief  Useful work  "]


def test_text_is_aligned_with_readable_units(small):
    text = output("profile", small, "--time-unit=ms", "--to=3ms", "--type=Call")
    assert text == """\
Type  State     Category            Calls  Inclusive  Exclusive      Min     Mean      Max  Imbalance  Busiest
Call  MPI_Recv  MPI point-to-point      1    1.50 ms    1.50 ms  1.50 ms  1.50 ms  1.50 ms     750 µs  node-1/rank-1
Call  main      Useful work             1    3.00 ms    1.00 ms  3.00 ms  3.00 ms  3.00 ms     500 µs  node-0/rank-0
Call  solve     Useful work             1    2.00 ms    1.00 ms  2.00 ms  2.00 ms  2.00 ms     500 µs  node-0/rank-0
Call  MPI_Send  MPI point-to-point      1    1.00 ms    1.00 ms  1.00 ms  1.00 ms  1.00 ms     500 µs  node-0/rank-0
"""  # noqa: E501


def test_csv_has_seconds_to_the_nanosecond(small):
    assert output("profile", small, "--format=csv", "--by=container", "--type=Phase") == (
        "type,state,category,calls,inclusive,exclusive,min,mean,max,container,imbalance\n"
        "Phase,setup,useful,1," + "10.000000000," * 5 + "node-0/rank-0,0.000000000\n")


def test_info_in_each_format(small):
    assert table("info", small) == {
        "format": "paje", "time_unit": "s", "start": 0, "duration": 10, "containers": 4,
        "states": 5, "events": 1, "messages": 1, "transfers": 0, "counter_updates": 2,
        "problems": []}
    assert output("info", small, "--format=csv").splitlines()[1] == (
        "paje,s,0.000000000,10.000000000,4,5,1,1,0,2,0")
    assert "Duration         10.0 s\n" in output("info", small)
    assert "paje & s & 0 s & 10.0 s & 4 & 5" in output("info", small, "--format=latex")


def test_dump_has_nine_exact_decimals(tmp_path):
    trace = write(tmp_path / "run.paje", paje("""
        SetVariable -0.5 V a -0.1
        SetVariable 1 V a 1e20
        PushState -0.000000001 S a work
        PopState 1700000000.123456789 S a
        """, start=-1))
    assert {"State, rank-0, Call, -0.000000001, 1700000000.123456789, 1700000000.123456790, "
            "0.000000000, work",
            "Variable, rank-0, Load, -0.500000000, 1.000000000, 1.500000000, -0.100000000",
            "Variable, rank-0, Load, 1.000000000, 1700000000.123456789, 1699999999.123456789, "
            "100000000000000000000.000000000"} < set(output("dump", trace).splitlines())


def test_json_keeps_names_as_they_are(awkward):
    rows = table("profile", awkward, "--by=path")
    assert [row["state"] for row in rows] == NAMES
    assert rows[NAMES.index("a/b")]["path"] == "a\\/b"


def test_csv_disarms_formulas_and_nothing_else(awkward):
    rows = csv.DictReader(io.StringIO(output("profile", awkward, "--format=csv")))
    written = dict(zip(NAMES, (row["state"] for row in rows), strict=True))
    assert [written[name] for name in FORMULAS] == ["'" + name for name in FORMULAS]
    assert [written[name] for name in ORDINARY + list(MANGLED)] == ORDINARY + list(MANGLED)


@pytest.mark.parametrize("arguments", [["dump"]] + [
    ["profile", f"--by={by}", f"--format={form}"]
    for by in ["container", "path"] for form in ["text", "csv", "json", "latex"]])
def test_no_control_character_reaches_the_terminal(awkward, arguments):
    content = awkward.read_bytes().replace(b"rank-0", b'"\x1b[1m\xff"')
    write(awkward, content.replace(b"Call", b'"\x07"'))
    text = output(arguments[0], awkward, *arguments[1:])
    assert text.replace("\n", "").replace("\t", "").isprintable()


def test_only_people_get_demangled_names(awkward):
    text = output("profile", awkward, "--by=path")
    for shown in [*MANGLED.values(), "i"]:
        assert re.search(f"Call  {re.escape(shown)} .*  {re.escape(shown)}  ", text)
    assert set(MANGLED) < {row[1] for row in states(awkward)}


def test_wide_characters_stay_aligned(awkward):
    widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line)
              for line in output("profile", awkward, "--by=container").splitlines()}
    assert len(widths) == 1


def test_a_very_long_name_is_written_whole(tmp_path):
    name = "x" * 200_000
    trace = trace_of(tmp_path, [name, "short"])
    assert [row[1] for row in states(trace)] == ["short", name]
    lines = output("profile", trace).splitlines()
    assert [len(line) > 200 for line in lines] == [False, True, False, False]


def test_latex_escapes_its_specials(tmp_path):
    trace = trace_of(tmp_path, ["#$%&_{}", "\\input^~", "<|>", "[*--"])
    lines = output("profile", trace, "--format=latex", "--time-unit=us").splitlines()
    assert (lines[0], lines[-1]) == ("\\begin{tabular}{lllrrrrrrrl}", "\\end{tabular}")
    assert [line.split(" & ")[1] for line in lines[4:-2]] == [
        r"\#\$\%\&\_\{\}", r"\textbackslash{}input\textasciicircum{}\textasciitilde{}",
        r"\textless{}\textbar{}\textgreater{}", "{[}{*}-{}-"]
    assert lines[4].endswith(r" & 4.00 $\mu$s & 0 s & node-0/rank-0 \\")


def test_any_name_can_be_typed_in_the_c_locale(small):
    trace = write(small.with_name("pajé.paje"), small.read_text().replace("rank-1", "rang-é[1]"))
    assert "rang-é[1]" in output("profile", trace, "--by=container", "--containers=rang-é[1]",
                                 env={"LC_ALL": "C"})
