"""Traces that the window maps from an index, and the cache of those."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from desktop import home_environment, xdotool
from traces import three_phases

BUILD = Path(os.environ["LOOMVIEW_GUI"]).parents[2]


@pytest.fixture
def start(launch):
    return lambda *arguments: launch(*arguments, LOOMVIEW_INDEX_ABOVE_BYTES="0")


@pytest.fixture
def cache(home):
    return home / "cache/loomview/indexes"


@pytest.fixture
def build_index(home):
    def build(trace, *options):
        subprocess.run([BUILD / "src/cli/loomview-cli", "index", trace, *options], check=True,
                       env={**os.environ, **home_environment(home)},
                       stdout=subprocess.DEVNULL)

    return build


def indexes(cache):
    return sorted(cache.glob("*.index"))


def mapped_inodes(app):
    lines = Path(f"/proc/{app.process.pid}/maps").read_text().splitlines()
    return {int(line.split()[4]) for line in lines}


def is_mapped(app, index):
    return index.stat().st_ino in mapped_inodes(app)


def open_preferences(app):
    app.key("ctrl+comma")
    app.find("dialog", "Preferences")
    app.focus("Preferences")


def test_a_small_trace_gets_no_index(app, cache):
    assert not indexes(cache)


def test_an_index_is_written_then_reused_and_draws_the_same(app, start, cache, tmp_path):
    from_memory = app.pixels()
    app.quit()
    trace, held = tmp_path / "traces/phases.paje", tmp_path / "held"
    first = start(trace)
    first.wait_range(0, 10)
    [index] = indexes(cache)
    assert is_mapped(first, index) and not first.showing("alert")
    os.link(index, held)  # so that no new file can get its number
    first.quit()
    second = start(trace)
    second.until(lambda: second.pixels() == from_memory, "the same picture")
    assert is_mapped(second, held)


def test_the_command_line_and_the_window_share_the_cache(launch, write, build_index, cache):
    trace = write("phases.paje")
    build_index(trace)
    app = launch(trace)
    app.wait_range(0, 10)
    [index] = indexes(cache)
    assert is_mapped(app, index)


def test_reload_notices_a_change_of_the_same_size(start, write, cache):
    app = start(write("phases.paje"))
    app.find("table cell", "compute")
    write("phases.paje", three_phases(first_state="solving"))
    app.key("F5")
    app.find("table cell", "solving")
    assert any(is_mapped(app, index) for index in indexes(cache))


def test_cancel_and_a_crash_leave_nothing(start, write, cache):
    app = start(write("slow.faulty", "faulty:hang"))
    bar = app.find("progress bar", "Loading")
    app.until(lambda: bar.queryValue().currentValue > 0.3, "the progress")
    [pid] = app.loaders()
    assert any(str(cache) in os.readlink(fd) for fd in Path(f"/proc/{pid}/fd").iterdir())
    app.click("push button", "Cancel")
    app.until(lambda: not app.loaders(), "the loader to end")
    app.quit()
    start(write("bad.faulty", "faulty:abort")).find("alert", ".*crashed.*")
    assert not list(cache.iterdir())


def test_an_unusable_cache_still_opens_the_trace(start, write, cache):
    cache.parent.mkdir(parents=True)
    cache.write_text("no folder")
    app = start(write("phases.paje"))
    app.wait_range(0, 10)
    app.find("alert", ".*index.*")


def test_an_index_from_another_machine_survives_a_reload(launch, write, build_index, home):
    trace = write("cluster/phases.paje")
    build_index(trace, "--index", trace.with_name("run.index"))
    shutil.copytree(trace.parent, home / "copy")
    shutil.rmtree(trace.parent)
    app = launch("--index", "copy/run.index", "copy/phases.paje")
    app.wait_range(0, 10)
    assert is_mapped(app, home / "copy/run.index")
    old_timeline = app.timeline()
    app.key("F5")
    app.until(lambda: app.timeline() != old_timeline, "the reload")
    app.wait_range(0, 10)
    assert "loomview-trace" not in Path(f"/proc/{app.process.pid}/maps").read_text()
    assert is_mapped(app, home / "copy/run.index") and not app.showing("alert")


def test_the_menu_asks_for_trace_and_index(launch, write, build_index, home):
    trace = write("phases.paje")
    build_index(trace, "--index", home / "run.index")
    app = launch()
    app.click("toggle button", "Recent Traces")
    app.choose_from_open_menu("Open with Index…")
    app.find("file chooser", "Open Trace")
    app.focus("Open Trace")
    app.key("ctrl+l")
    xdotool("type", trace)
    app.until(lambda: app.showing("file chooser", "Where Is the Index.") or app.key("Return"),
              "the second dialog")
    app.type_in_chooser("Where Is the Index?", home / "run.index")
    app.wait_range(0, 10)
    assert is_mapped(app, home / "run.index")


def test_another_traces_index_is_neither_shown_nor_overwritten(launch, write, build_index, home):
    build_index(write("other.paje", three_phases(3)), "--index", home / "other.index",
                "--time-unit=ms")
    before = (home / "other.index").read_bytes()
    app = launch("--index", "other.index", write("phases.paje"))
    app.find("label", "4 containers.*")
    app.find("alert", ".*other.index.*")
    app.wait_range(0, 10)
    assert (home / "other.index").read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--time-unit=ms"]])
def test_an_index_brings_its_time_unit(launch, write, build_index, home, options):
    trace = write("phases.paje")
    build_index(trace, "--index", home / "run.index", "--time-unit=ms")
    app = launch("--index", "run.index", *options, trace)
    app.find("label", "4 containers · 10.0 ms.*")
    old_timeline = app.timeline()
    app.key("F5")
    app.until(lambda: app.timeline() != old_timeline, "the reload")
    app.find("label", "4 containers · 10.0 ms.*")
    assert is_mapped(app, home / "run.index") and not app.showing("alert")


def test_an_index_brings_its_event_types(launch, write, build_index, home):
    trace = write("run.prv", "#Paraver (01/01/2027 at 00:00):100_ns:1(1):1:1(1:1)\n"
                  "2:1:1:1:1:10:7:1:8:1\n2:1:1:1:1:90:7:0:8:0\n")
    build_index(trace, "--index", home / "run.index", "--event-type=7=state",
                "--event-type=8=point")
    app = launch("--index", "run.index", trace)
    app.until(lambda: is_mapped(app, home / "run.index"), "the index")
    assert not app.showing("alert")


def test_a_given_time_unit_counts_before_that_of_an_index(launch, write, build_index, home):
    trace = write("phases.paje")
    build_index(trace, "--index", home / "run.index", "--time-unit=ms")
    app = launch("--index", "run.index", "--time-unit=s", trace)
    app.wait_range(0, 10)
    app.find("alert", ".*run.index.*")


def test_an_index_needs_one_trace(desktop):
    result = subprocess.run([os.environ["LOOMVIEW_GUI"], "--index", "run.index"], text=True,
                            capture_output=True)
    assert result.returncode == 1 and "exactly one trace" in result.stderr


def test_clearing_the_cache_keeps_the_open_trace(start, write, cache):
    app = start(write("phases.paje"))
    app.wait_range(0, 10)
    [index] = indexes(cache)
    open_preferences(app)
    number, unit = app.find("label", ".* in use").name.split()[:2]
    shown = float(number) * {"kB": 1e3, "MB": 1e6}[unit]
    assert shown == pytest.approx(index.stat().st_size, rel=0.1)
    app.click("push button", "Clear Cache")
    app.find("label", "The cache is empty")
    assert not indexes(cache)
    app.key("Escape")
    app.wait_gone("dialog")
    app.focus("phases.paje")
    app.key("plus")
    app.until(lambda: app.range()[1] < 9.9, "the zoom")


def test_the_limit_is_kept_and_trims_the_cache(start, write, cache, home):
    cache.mkdir(parents=True)
    with open(cache / "old.index", "wb") as sparse:
        sparse.truncate(3_000_000_000)
    os.utime(cache / "old.index", (1, 1))
    app = start(write("phases.paje"))
    app.wait_range(0, 10)
    open_preferences(app)
    assert app.find("spin button").queryValue().currentValue == 50 and len(indexes(cache)) == 2
    app.key("alt+i", "2", "Escape")
    app.until(lambda: not (cache / "old.index").exists(), "the oldest index to go")
    assert len(indexes(cache)) == 1
    assert (home / "config/loomview/cache-bytes").read_text() == "2000000000\n"
    app.wait_gone("dialog")
    app.focus("phases.paje")
    open_preferences(app)
    assert app.find("spin button").queryValue().currentValue == 2
    app.key("Escape")
    app.wait_gone("dialog")
