"""Help, wrong usage and failed writes."""
import re
import subprocess

import pytest
from harness import CLI, assert_refused, generate, output, run

COMMANDS = ["info", "dump", "profile", "render"]


def test_help_and_version():
    assert re.fullmatch(r"loomview-cli \d+\.\d+\.\d+\n", output("--version"))
    for command in COMMANDS:
        assert f"\n  {command} " in output("--help")
        assert "--time-unit" in output(command, "--help")
    assert "--by=state|container|path" in output("profile", "--help")


@pytest.mark.parametrize("line, word", [
    ("", "Usage"), ("frobnicate TRACE", "frobnicate"), ("info", "trace"),
    ("info TRACE other", "other"), ("info TRACE --colour", "--colour"),
    ("info TRACE --format=xml", "csv"), ("info TRACE --time-unit=h", "ms"),
    ("dump TRACE --format=json", "--format"), ("profile TRACE --by=rank", "container"),
    ("profile TRACE --from", "--from"), ("profile TRACE --from=", "1.5s"),
    ("profile TRACE --from=1,5", "1.5s"), ("profile TRACE --to=3h", "3h"),
    ("profile TRACE --to=nan", "nan"), ("profile TRACE --to=1e", "1e"),
    ("profile TRACE --from=5 --to=20%", "before"), ("dump TRACE --from=5 --to=5", "before"),
    ("render TRACE", "-o"), ("render TRACE -o x.eps", ".pdf"),
    ("render TRACE -o x.pdf --palette=pink", "grey"),
    ("render TRACE -o x.pdf --preset=poster", "one-column"),
    ("render TRACE -o x.svg --font-size=0", "--font-size"),
    ("render TRACE -o x.png --view=pie", "timeline"),
    ("render TRACE -o x.png --size=800", "1600x900"),
    ("render TRACE -o x.png --size=0x9", "pixels"),
    ("render TRACE -o x.png --size=9x99999", "pixels"),
    ("render TRACE -o x.png --size=88x50mm", "88mmx50mm"),
    ("render TRACE -o x.png --dpi=0", "--dpi"),
    ("render TRACE -o x.png --color=main=red", "--color")])
def test_wrong_usage_gives_status_2(small, line, word):
    assert_refused(run(*line.replace("TRACE", small.name).split(), cwd=small.parent), 2, word)
    assert list(small.parent.iterdir()) == [small]


@pytest.mark.parametrize("command", ["dump", "profile"])
def test_a_scope_that_the_trace_lacks_is_explained(small, command):
    assert_refused(run(command, small, "--type=Load"), 1, "Load", "Call, Phase")
    assert_refused(run(command, small, "--containers=rank-0", "--containers=rank"), 1, "“rank”",
                   "node-1/rank-1")


@pytest.mark.parametrize("option", ["--from=11", "--to=-1s", "--from=1e900", "--from=200%"])
def test_a_range_outside_the_trace_is_empty_and_says_so(small, option):
    result = run("profile", small, option, "--format=json")
    assert (result.returncode, result.stdout) == (0, "[]\n")
    assert "to 10.00 s" in result.stderr


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("large"), "--shape=names", "--records=2e5")[0]


@pytest.mark.parametrize("arguments", [["info"], ["dump"], ["profile"], ["profile", "--help"],
                                       ["profile", "--format=json"]])
def test_a_full_disk_is_reported(large, arguments):
    with open("/dev/full", "w") as full:
        assert_refused(run(*arguments, large, stdout=full), 1, "No space left")


@pytest.mark.parametrize("command", ["dump", "profile"])
def test_a_closed_pipe_ends_the_program_quietly(large, command):
    with subprocess.Popen([CLI, command, large], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
