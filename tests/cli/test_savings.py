"""Dumps, archives, Paraver files, saved views and palettes as people save and name them."""
import csv
import os

import pytest
from harness import SMALL_RUN, assert_refused, generate, output, paje, problems, run, write

SAVINGS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "no last newline": lambda data: data.rstrip(b"\n"),
    "empty lines": lambda data: data.replace(b"\n", b"\n\n \t\n"),
    "empty first line": lambda data: b"\r\n" + data,
}
ODD_NAME = os.fsdecode("a b é ".encode() + b"\xe9")
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
RED = '<color name="solve" rgb="#ff0000"/>\n'


@pytest.mark.parametrize("saving", SAVINGS)
def test_paraver(tmp_path, saving):
    trace = generate(tmp_path, "--format=paraver", "--ranks=2", "--records=400", name="run.prv")[0]
    write(tmp_path / "run.row", "LEVEL THREAD SIZE 2\nfirst one\nsécond\n")
    expected = output("dump", trace)
    assert "first one" in expected and "sécond" in expected
    for ending in ["prv", "pcf", "row"]:
        content = trace.with_suffix("." + ending).read_bytes()
        trace.with_suffix("." + ending).unlink()
        write(tmp_path / f"{ODD_NAME}.{ending.upper()}", SAVINGS[saving](content))
    assert (output("dump", tmp_path / f"{ODD_NAME}.ROW"), problems(tmp_path)) == (expected, [])


def test_an_empty_line_may_stand_for_a_row_without_a_name(tmp_path):
    trace = generate(tmp_path, "--format=paraver", "--ranks=3", "--records=400", name="run.prv")[0]
    write(tmp_path / "run.row", "LEVEL THREAD SIZE 3\nfirst\n\nthird\n")
    rows = [row.split(", ") for row in output("dump", trace).splitlines()]
    assert [row[-1] for row in rows if row[2] == "Task"] == ["first", "rank 1", "third"]


def test_a_dump_that_was_saved_with_quotes(small):
    rows = output("dump", small).splitlines()
    with small.with_name("saved.csv").open("w", newline="") as saved:
        csv.writer(saved, quoting=csv.QUOTE_ALL).writerows(csv.reader(rows))
    assert sorted(output("dump", saved.name).splitlines()) == sorted(rows)


def test_a_dump_with_an_added_column(tmp_path):
    def with_column(place, title=True):
        rows = ["State Container Type Start End Duration Imbrication Value".split(),
                "State a Call 1 3 2 0 solve".split()][0 if title else 1:]
        return write(tmp_path / "run.csv", "".join(
            ", ".join([*row[:place], "note", *row[place:]]) + "\n" for row in rows))

    assert output("dump", with_column(8)).endswith(", solve\n")
    assert_refused(run("dump", with_column(7)), 1, "titles in line 1")
    assert [problem["kind"] for problem in problems(with_column(5, title=False))] == ["bad_row"]


@pytest.mark.parametrize("main, parts", [("PRV", ["PCF", "row.gz"]), ("paje", ["part"])])
def test_no_part_is_replaced_however_it_is_named(tmp_path, main, parts):
    (folder := tmp_path / ODD_NAME).mkdir()
    text = {"PRV": "#Paraver (01/02/2024 at 10:30):9_ns:1(1):1:1(1:1)\n1:1:1:1:1:0:9:1\n",
            "paje": paje(SMALL_RUN + "TraceFile a R run.part")}[main]
    paths = [write(folder / f"run.{ending}", text if ending == main else "\n")
             for ending in [main, *parts]]
    for number, path in enumerate(paths):
        before = path.read_bytes()
        (link := tmp_path / f"{number}.png").symlink_to(path)
        result = run("render", folder, "-o", link)
        assert (result.returncode, path.read_bytes()) == (1, before)
        assert "the trace itself" in result.stderr


def test_an_archive_under_any_name(otf2_archive):
    expected = output("dump", otf2_archive)
    folder = otf2_archive.parent
    for ending in [".otf2", ".def", ""]:
        (folder / f"run{ending}").rename(folder / (ODD_NAME + ending.upper()))
    for opened in [ODD_NAME + ".OTF2", ODD_NAME + ".DEF", ODD_NAME, ""]:
        assert output("dump", folder / opened) == expected


@pytest.mark.parametrize("saving", SAVINGS)
def test_views_and_palettes(small, tmp_path, saving):
    def picture(*arguments):
        result = run("render", *arguments, "--size=300x150", "-o", tmp_path / f"{ODD_NAME}.PNG")
        assert (result.returncode, result.stderr) == (0, "")
        return (tmp_path / f"{ODD_NAME}.PNG").read_bytes()

    def save(ending, text):
        return write(tmp_path / (ODD_NAME + ending), SAVINGS[saving]((HEAD + text).encode()))

    trace = small.rename(tmp_path / f"{ODD_NAME}.PAJE")
    view = save(".LOOMVIEW", '<loomview version="1">\n<trace relative="a b é %E9.PAJE"/>\n'
                f"<colors>\n{RED}</colors>\n</loomview>\n")
    palette = save(".XML", f'<loomview-palette version="1">\n{RED}</loomview-palette>\n')
    expected = picture(trace, "--color=solve=#ff0000")
    assert picture(view) == picture(trace, "--palette", palette) == expected != picture(trace)
