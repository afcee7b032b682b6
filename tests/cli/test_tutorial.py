"""Runs the commands of docs/tutorial.md, and checks what it claims of their results."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from harness import CLI, table

DOCS = Path(__file__).resolve().parents[2] / "docs"
TEXT = (DOCS / "tutorial.md").read_text()
# Each block of commands, with the output that is shown right after it, if any.
STEPS = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", TEXT, re.DOTALL)
CLOSE_COLOR = (0xd5, 0x5e, 0x00)

pytestmark = pytest.mark.skipif(not shutil.which("eztrace"), reason="needs EZTrace")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The folder in which all commands ran, and what each block printed."""
    folder = shutil.copytree(DOCS / "tutorial", tmp_path_factory.mktemp("study") / "tutorial")
    env = {**os.environ, "LC_ALL": "C.UTF-8",
           "PATH": f"{Path(CLI).resolve().parent}{os.pathsep}{os.environ['PATH']}"}
    printed = []
    for commands, _ in STEPS:
        result = subprocess.run(["sh", "-ec", commands], cwd=folder, env=env, capture_output=True,
                                encoding="utf-8", timeout=60)
        assert result.returncode == 0, commands + result.stderr
        printed.append(result.stdout)
    return folder, printed


@pytest.fixture
def before(study):
    return study[0] / "before/model_trace"


@pytest.fixture
def after(study):
    return study[0] / "after/model_trace"


def io_times(trace):
    return {row["path"].removeprefix("Working/"): float(row["time"])
            for row in table("io", trace, "--by=path")}


def test_the_tables_have_the_columns_that_are_shown(study):
    pairs = [(shown, printed) for (_, shown), printed in zip(STEPS, study[1]) if shown]
    assert len(pairs) == 4
    for shown, printed in pairs:
        assert set(shown.splitlines()[0].split()) <= set(printed.splitlines()[0].split())


def test_the_traces_are_sound(before, after):
    assert table("info", before)["problems"] == table("info", after)["problems"] == []


def test_the_findings_name_close(before):
    finding, = (row for row in table("findings", before) if row["kind"] == "io")
    assert "“close” in “write_output”" in finding["summary"]
    assert finding["time"] > 0.3


def test_the_output_routine_loses_its_time_in_close(before):
    times = io_times(before)
    assert times["write_output/close"] > max(1.2, 4 * times["write_output/write"])


def test_only_the_last_close_still_blocks(before, after):
    times = io_times(after)
    assert times["write_output/close"] < io_times(before)["write_output/close"] / 4
    assert times["finish_output/close"] > 0.1


def test_the_comparison_shows_the_gain(before, after):
    rows = table("compare", before, after)
    assert {row["state"] for row in rows[:2]} == {"close", "pthread_barrier_wait"}
    close, = (row for row in rows if row["state"] == "close")
    assert close["calls_a"] == close["calls_b"] == 24
    assert close["change"] < -close["exclusive_a"] / 2
    assert table("info", after)["duration"] < table("info", before)["duration"] * 9 / 10


def count_close_pixels(picture, top, bottom):
    with Image.open(picture) as image:
        part = image.convert("RGB").crop((0, image.height * top, image.width,
                                          image.height * bottom))
    return list(part.getdata()).count(CLOSE_COLOR)


def test_the_figures_show_it(study):
    folder = study[0]
    assert count_close_pixels(folder / "before.png", 0, 1) > 5000
    upper, lower = (count_close_pixels(folder / "both.png", top, top + 0.5) for top in (0, 0.5))
    assert upper > 2 * lower > 500


def test_its_links_lead_somewhere():
    assert [link for link in re.findall(r"\]\((.*?)\)", TEXT) if not (DOCS / link).exists()] == []
