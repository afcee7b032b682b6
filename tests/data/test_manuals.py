"""The man pages and the completion cover all that --help lists."""
import os
import re
import subprocess
from pathlib import Path

import pytest

CLI, GUI = os.environ["LOOMVIEW_CLI"], os.environ["LOOMVIEW_GUI"]
PROGRAMS = [CLI, GUI] if Path(GUI).exists() else [CLI]


def output(*command):
    result = subprocess.run(command, capture_output=True, encoding="utf-8",
                            env={**os.environ, "LC_ALL": "C.UTF-8", "MANWIDTH": "80"})
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def options(*command):
    return set(re.findall(r"(?m)^ +(?:-\w, )?(--[\w-]+)", output(*command, "--help")))


COMMANDS = re.findall(r"(?m)^  (\w[\w-]*)  ", output(CLI, "--help").partition("Commands:")[2])
USES = [(program,) for program in PROGRAMS] + [(CLI, command) for command in COMMANDS]


def complete(share, *words):
    script = """source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
                _loomview "$2"; echo "${COMPREPLY[@]}" """
    return set(output("bash", "-c", script, "bash", share / "bash-completion/completions" /
                      Path(words[0]).name, *words).split())


@pytest.mark.parametrize("program", PROGRAMS, ids=os.path.basename)
def test_a_man_page_has_exactly_the_options_and_no_warnings(share, program):
    page = output("man", "--warnings=w", "--no-hyphenation", "-l",
                  share / f"man/man1/{Path(program).name}.1")
    assert set(re.findall(r"--[a-z][\w-]*", page)) == set().union(
        *(options(*use) for use in USES if use[0] == program))
    assert output(program, "--version").split()[1] in page


def test_all_commands_are_described_and_completed(share):
    page = (share / "man/man1/loomview-cli.1").read_text()
    section = page.partition(".SH COMMANDS")[2].partition(".SH")[0]
    assert "render" in COMMANDS
    assert set(re.findall(r"\.TP\n\.B (\S+)", section.replace("\\-", "-"))) == set(COMMANDS)
    assert complete(share, CLI, "") == set(COMMANDS)


@pytest.mark.parametrize("use", USES, ids=lambda use: os.path.basename(use[-1]))
def test_all_options_are_completed(share, use):
    assert complete(share, *use, "--") == options(*use)


@pytest.mark.parametrize("words, offered", [
    (["--format", ""], {"text", "csv", "json", "latex"}),
    (["--format", "="], {"text", "csv", "json", "latex"}),
    (["--format", "=", "j"], {"json"}),
    (["--palette", ""], {"view", "colorblind", "grey"}),
    (["--from", ""], set()),
    (["ru"], set()),  # which leaves file names to bash
])
def test_choices_are_completed(share, words, offered):
    command = "render" if "--palette" in words else "profile"
    assert complete(share, CLI, command, *words) == offered


def test_the_completion_passes_shellcheck(share):
    assert output("shellcheck", share / "bash-completion/completions/loomview-cli") == ""
