"""A name stays text in all that any command writes, wherever in a trace or a path it stands."""
import csv
import io
import json
import os
import re
import subprocess
from xml.dom import minidom

import pytest
from harness import CLI, SMALL_RUN, paje, write

NASTY = b"=<b>&%s%n\\x_$(a)\x1b[2J" + (
    "\x9b\u202e\u200f\u061c\u2066\ufffe\ufdd0\U0001ffff".encode() + b"\xe9")
STEERING = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
NAMES = b"Node Rank Call Phase Mark Load Message node-0 rank-0 rank-1 setup solve halo checkpoint"
TABLES = """info profile calltree activity messages histogram treemap overview counters io
efficiency waits causes critical-path findings compare clocks whatif""".split()


@pytest.fixture
def trace(tmp_path):
    content = paje(SMALL_RUN + "PushState 10 S nobody work").encode()
    for name in [*NAMES.split(), b"nobody"]:
        content = re.sub(rb"(?<= )%s\b" % name, lambda found: b'"%s"' % (NASTY + found[0]),
                         content)
    return write(tmp_path / os.fsdecode(NASTY + b"\n.paje"), content)


def texts(*arguments):
    """Standard output and standard error, which are checked."""
    result = subprocess.run([CLI, *arguments], capture_output=True,
                            env={**os.environ, "LC_ALL": "C.UTF-8"})
    both = result.stdout.decode(), result.stderr.decode()
    assert result.returncode in (0, 1, 2) and not STEERING.search("".join(both)), arguments
    return both


@pytest.mark.parametrize("command", TABLES)
def test_tables(trace, command):
    further = {"compare": [trace], "whatif": ["--scale=main=2"]}
    arguments = [command, trace, *further.get(command, [])]
    assert "\\x1b[2J\\x9b\\u202e" in texts(*arguments)[1]
    for row in csv.reader(io.StringIO(texts(*arguments, "--format=csv")[0])):
        assert not any(cell.lstrip().startswith("=") for cell in row)
    json.loads(texts(*arguments, "--format=json")[0] or "[]")
    latex = texts(*arguments, "--format=latex")[0]
    assert not re.search(r"(?<!\\)[%_]|<b>|\\x|(?<!\\)\$\(", latex)


def test_json_has_the_name_itself(trace):
    names = {row["state"] for row in json.loads(texts("profile", trace, "--format=json")[0])}
    assert NASTY.decode(errors="replace") + "solve" in names


@pytest.mark.parametrize("arguments", [
    ["dump"], ["filter"], ["index"], ["profile", "--type", NASTY], ["profile", b"--" + NASTY],
    ["profile", "--containers", NASTY], ["profile", "--from", NASTY], ["profile", "--index", NASTY],
    ["histogram", "--state", NASTY], ["counters", "--metric", NASTY], ["counters", "--advice"],
    ["whatif", "--remove", NASTY], ["render", "-o", NASTY], ["render", "-o", NASTY + b"/a.pdf"],
    ["render", "-o", "a.svg", "--palette", NASTY], ["compare", NASTY]], ids=lambda words: words[0])
def test_other_output_and_errors(trace, arguments, monkeypatch):
    monkeypatch.chdir(trace.parent)
    assert texts(arguments[0], trace, *arguments[1:])[1]


@pytest.mark.parametrize("view", ["timeline", "profile", "calltree", "matrix", "treemap"])
def test_figures(trace, tmp_path, view):
    for ending in ["svg", "pdf"]:
        texts("render", trace, "--view", view, "--title", NASTY, "--size=900x300",
              "-o", tmp_path / f"a.{ending}")
    assert not minidom.parse(str(tmp_path / "a.svg")).getElementsByTagName("b")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.rstrip().endswith(b"%%EOF") and b"/Title" not in pdf
