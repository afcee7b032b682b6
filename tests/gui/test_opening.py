"""Every way into a trace, and every way that can fail."""
import gzip
import os
import signal
from pathlib import Path

import pytest

from desktop import wait_for, xdotool
from traces import BLUE, GREEN, RED, three_phases


def shares(app):
    pixels = app.pixels()
    counts = [pixels.count(color) for color in (RED, BLUE, GREEN)]
    assert sum(counts) > len(pixels) / 4
    return [count / sum(counts) for count in counts]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_drop_a_file_then_zoom(launch, desktop, write):
    app = launch()
    app.find("label", "Drop a Trace Here")
    desktop.drop([write("a run, é 100%.paje")], 500, 300)
    app.find("frame", "a run, é 100%.paje")
    app.wait_range(0, 10)
    assert shares(app) == pytest.approx([0.4, 0.4, 0.2], abs=0.01)

    left, top, _, _ = app.area_of(RED)
    second = (app.area_of(GREEN)[2] - left) / 10
    xdotool("mousemove", round(left + 3 * second), top + 5, "mousedown", 1,
            "mousemove", round(left + 7 * second), top + 5, "mouseup", 1, "mousemove", 0, 0)
    app.wait_range(3, 7)
    assert shares(app) == pytest.approx([0.25, 0.75, 0], abs=0.01)


def test_drop_a_folder_over_a_trace(app, desktop, write):
    write("run/notes.txt", "no trace")
    desktop.drop([write("run/only.paje").parent], *app.point(0.5, 0.5))
    app.find("frame", "only.paje")
    assert len(app.showing("frame")) == 1


def test_a_folder_of_several_offers_a_choice(launch, desktop, write):
    app = launch()
    write("runs/first.paje")
    desktop.drop([write("runs/second.paje").parent], 500, 300)
    app.find("list item", "first.paje")
    app.click("list item", "second.paje")
    app.find("frame", "second.paje")
    app.wait_gone("dialog")


def test_a_dropped_address_that_is_no_file(app, desktop):
    desktop.drop(["about:blank"], *app.point(0.5, 0.5))
    app.find("alert", "Only files and folders.*")


def test_the_dialog_opens_a_compressed_trace(launch, home):
    path = home / "RUN.PAJE.GZ"
    path.write_bytes(gzip.compress(three_phases().encode()))
    (home / "notes.txt").write_text("no trace")
    app = launch()
    app.key("ctrl+o")
    app.until(lambda: path.name in app.files_in_chooser(), "the trace to be listed")
    assert "notes.txt" not in app.files_in_chooser()
    app.type_in_chooser("Open Trace", path)
    app.find("frame", "RUN.PAJE.GZ")
    app.wait_range(0, 10)


def test_the_folder_dialog(launch, write):
    app = launch()
    app.click("push button", "Open Folder…")
    app.type_in_chooser("Open Folder", write("run/only.paje").parent)
    app.find("frame", "only.paje")


@pytest.mark.parametrize("text", ["", "<b>Dear</b> diary\n", None])
def test_what_is_no_trace_gives_one_message(launch, write, home, text):
    app = launch(home / "<i>&.paje" if text is None else write("<i>&.paje", text))
    app.find("alert", ".*<i>&.paje.*")
    app.find("label", "Drop a Trace Here")
    assert len(app.showing("alert") + app.showing("dialog")) == 1
    app.click("push button", "Dismiss")
    app.wait_gone("alert")


def test_problems_are_listed_and_the_rest_loads(launch, write):
    lines = three_phases().splitlines()
    lines[-4:-4] = ["6 9 S <nobody> c", "6 9 S <nobody> c"]
    app = launch(write("damaged.paje", "\n".join(lines) + "\n"))
    app.wait_range(0, 10)
    app.find("label", "2 problems in this trace")
    app.click("toggle button", "Details")
    app.find("label", f"damaged.paje:{len(lines) - 5}")
    app.find("label", "2")
    app.click("push button", "Hide Problems")
    app.wait_gone("label", "2 problems in this trace")
    app.choose_from_menu("Problems")
    app.find("label", "2 problems in this trace")


def test_a_cut_is_named_before_other_problems(launch, write):
    lines = three_phases().splitlines()
    lines[-4:] = ["6 9 S <nobody> c", "6 9"]
    app = launch(write("cut.paje", "\n".join(lines)))
    app.find("label", "2 problems in this trace")
    app.find("label", "The last line, .* may be cut.*")


def test_a_sound_trace_shows_its_unit_and_no_problems(app):
    app.find("toggle button", "Times read as seconds")
    app.find("label", r"4 containers · 10\.0+.s · \d+ records")
    assert not app.showing("label", ".*problem.*")


@pytest.fixture
def hanging_loader(app, desktop, write):
    desktop.drop([write("slow.faulty", "faulty:hang")], *app.point(0.5, 0.5))
    bar = app.find("progress bar", "Loading")
    app.until(lambda: 0.3 < bar.queryValue().currentValue < 0.7, "the progress")
    [pid] = app.loaders()
    return pid


def test_cancel_ends_the_loader_and_keeps_the_trace(app, hanging_loader):
    app.click("push button", "Cancel")
    app.wait_gone("progress bar")
    app.until(lambda: not app.loaders(), "the loader to end")
    assert app.showing("frame", "phases.paje") and not app.showing("alert")
    app.key("plus")
    app.until(lambda: app.range() != (0, 10), "the trace to respond")


def test_a_killed_loader_is_reported(app, hanging_loader):
    os.kill(hanging_loader, signal.SIGKILL)
    app.find("alert", ".*slow.faulty.*was killed.*")
    assert app.showing("frame", "phases.paje") and not app.showing("progress bar")


def test_a_crashing_reader_is_reported(launch, write):
    launch(write("bad.faulty", "faulty:abort")).find("alert", r".*bad.faulty.*crashed \(Abort.*")


@pytest.mark.parametrize("end", ["kill", "quit"])
def test_the_loader_never_outlives_the_window(app, hanging_loader, end):
    getattr(app, end)()
    wait_for(lambda: not is_running(hanging_loader), "the loader to end")


def test_recent_traces_open_in_the_next_run(launch, write):
    for path in (write("kept.paje"), write("deleted.paje")):
        app = launch(path)
        app.wait_range(0, 10)
        app.quit()
    path.unlink()
    app = launch()
    app.find("list item", "kept.paje")
    assert len(app.showing("list item")) == 1
    app.click("list item", "kept.paje")
    app.find("frame", "kept.paje")
    app.click("toggle button", "Recent Traces")
    app.find("list item", "kept.paje")
    app.key("Escape")
    app.wait_gone("list item")


@pytest.mark.parametrize("by_option", [True, False])
def test_the_sample(launch, by_option):
    app = launch("--sample") if by_option else launch()
    if not by_option:
        app.click("push button", "Open the Sample")
    app.find("frame", "sample.paje")
    app.find("table cell", "P?MPI_.*")
    assert not app.showing("label", ".*problem.*")
