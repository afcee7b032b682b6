"""Every reader, command and view gives on several threads what it gives on one. The traces are
just large enough to be shared out, since this is also what ThreadSanitizer runs."""
import lzma
import os
import re
from pathlib import Path

import pytest
from harness import generate, output, write

HELP = output("--help").partition("Commands:")[2].partition("Options:")[0]
COMMANDS = [name for name in re.findall(r"(?m)^  (\S+)", HELP) if name not in ("render", "index")]
VIEWS = re.search(r"What to draw: (.*)", output("render", "--help"))[1].split(", ")
FILES = {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}
RUN = ("--ranks=12", "--records=4e4", "--slow-rank=3", "--counters=2")


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    return {name: generate(tmp_path_factory.mktemp(name), *RUN, "--format", name, name=file)[0]
            for name, file in FILES.items()}


def assert_threads_change_nothing(*arguments, picture=None, **env):
    def result(n_threads):
        text = output(*arguments, *(["-o", picture] if picture else []),
                      env={"LOOMVIEW_THREADS": n_threads, **env})
        return picture.read_bytes() if picture else text

    on_several = result("4")
    assert on_several and on_several == result("1")


def operands(name, traces):
    return {"compare": [traces["otf2"], traces["paraver"]],
            "whatif": [traces["otf2"], "--balance=useful"]}.get(name, [traces["otf2"]])


@pytest.mark.parametrize("name", FILES)
def test_a_reader(traces, name):
    assert_threads_change_nothing("dump", traces[name])


def test_a_packed_trace_and_its_index(traces, tmp_path):
    packed = write(tmp_path / "run.paje.xz", lzma.compress(traces["paje"].read_bytes(), preset=0))
    assert_threads_change_nothing("profile", packed, LOOMVIEW_INDEX_ABOVE_BYTES="0")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command(traces, command):
    assert_threads_change_nothing(command, *operands(command, traces))


@pytest.mark.parametrize("view", VIEWS)
def test_a_view(traces, tmp_path, view):
    assert_threads_change_nothing("render", *operands(view, traces), "--view", view,
                                  "--size=640x400", picture=tmp_path / "view.png")


@pytest.mark.parametrize("options, ending", [
    ("--overlay=waits --overlay=critical-path", "png"), ("--flame", "svg"), ("--depth=1", "png"),
    ("--color-by=IPC", "png")])
def test_a_timeline(traces, tmp_path, options, ending):
    assert_threads_change_nothing("render", traces["otf2"], *options.split(), "--size=640x400",
                                  picture=tmp_path / f"timeline.{ending}")


@pytest.mark.parametrize("name", ["otf2/eztrace-stencil-8-skewed", "otf2/eztrace-output-4",
                                  "otf2/motiv-nested-omp"])
def test_wrong_clocks_files_and_teams(name):
    trace = Path(os.environ["LOOMVIEW_SHARED"], "traces", name)
    if not trace.exists():
        pytest.skip("needs the shared traces")
    assert_threads_change_nothing("findings", trace)
