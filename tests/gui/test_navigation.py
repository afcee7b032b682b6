"""The overview, measuring, bookmarks, going to a time, undo, and the list of shortcuts."""
import os
import re
import subprocess
import sys
from decimal import Decimal

import pytest

from desktop import PATIENCE, xdotool
from test_formats import FILES
from test_timeline import WHEEL_DOWN, WHEEL_UP, wheel
from traces import BLUE, GREEN, RED

EXPONENTS = {"s": 0, "ms": -3, "µs": -6, "ns": -9}

PASTE = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk
picture = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_image()
print(picture.get_width(), b"\\xff\\0\\0" * 99 in picture.get_pixels())
"""


def box(widget):
    return tuple(widget.queryComponent().getExtents(0))


class Axis:
    """Where times lie on the screen, from the overview's frame while it shows the whole run."""

    def __init__(self, app, start=0, end=10):
        self.start, self.end = start, end
        x, y, width, height = box(app.find("drawing area", "Overview"))
        self.overview_y = y + height // 2
        line = app.desktop.pixels(x, y + 5, width, 1)
        frame = [column for column, pixel in enumerate(line) if pixel != line[0]]
        self.left, self.width = x + frame[0] + 1, frame[-1] - frame[0] - 1

    def x(self, time):
        return self.left + round((time - self.start) / (self.end - self.start) * self.width)


def drag(start, end, *keys, last=()):
    middle = [(a + b) // 2 for a, b in zip(start, end)]
    xdotool("mousemove", *start, *(word for key in keys for word in ("keydown", key)),
            "mousedown", 1, "mousemove", *middle, "sleep", 0.05, "mousemove", *end, "sleep", 0.05,
            *last, "mouseup", 1, *(word for key in keys for word in ("keyup", key)))


def selection(app):
    """Its length, start and end in exact seconds, and its containers."""
    for label in app.showing("label", "Selected .*"):
        text = label.name
        return (*(Decimal(number).scaleb(EXPONENTS[unit])
                  for number, unit in re.findall(r"([\d.]+) (.?s)\b", text)),
                text.split(", in ")[1])
    return None


def wait_selection(app, start, end, containers):
    app.until(lambda: selection(app) == (end - start, start, end, containers),
              f"a selection from {start} to {end} in {containers}")


def row_y(app, index):
    _, top, _, bottom = app.area_of(RED)
    return top + (bottom - top) * (2 * index + 1) // 8


def go_to(app, text):
    app.key("ctrl+g")
    app.find("text", "Time or Range")
    xdotool("type", text)
    app.key("Return")


def bookmarks(app):
    return [row.name for row in app.showing("list item")]


def iteration_starts(paje):
    """Of rank 0, as the generator wrote them."""
    text = paje.read_text()
    state = re.search(r"(?m)^\d+ (\S+) ST timestep ", text)[1]
    return [Decimal(time) for time in re.findall(rf"(?m)^\d+ (\S+) ST r0 {state}$", text)]


@pytest.mark.parametrize("format_name", FILES)
def test_measure_one_iteration(launch, home, format_name):
    for name in {"paje", format_name}:
        subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000",
                        "--format", name, "-o", home / FILES[name]], check=True)
    start, end = iteration_starts(home / FILES["paje"])[3:5]
    app = launch(FILES[format_name])
    app.range()
    axis = Axis(app, start - Decimal("0.001"), end + Decimal("0.001"))
    go_to(app, f"{axis.start}..{axis.end}")
    app.wait_range(float(axis.start), float(axis.end), within=1e-5)
    y = box(app.timeline())[1] + 60
    drag((axis.x(start) + 3, y), (axis.x(end) + 3, y), "shift")
    wait_selection(app, start, end, "1 container")


def test_the_overview_shows_the_whole_run_and_moves_the_view(app):
    axis = Axis(app)
    y = axis.overview_y

    def colors():
        return [app.desktop.pixels(axis.x(time), y)[0] for time in (2, 6, 9)]

    app.until(lambda: colors() == [RED, BLUE, GREEN], "the shares")
    drag((axis.x(5), y), (axis.x(7), y))
    app.wait_range(5, 7)
    assert [a == b for a, b in zip(colors(), (RED, BLUE, GREEN))] == [False, True, False]
    for start, end, expected in [(6, 3, (2, 4)), (4, 5, (2, 5)), (2, 1, (1, 5)), (3, 9.9, (6, 10)),
                                 (1, 3, (1, 3)), (7, 7, (6, 8))]:
        drag((axis.x(start), y), (axis.x(end), y))
        app.wait_range(*expected)
    wheel(WHEEL_DOWN, 2)
    app.wait_range(6.4, 8.4)
    wheel(WHEEL_UP, 1, "ctrl")
    app.wait_range(6.6, 8.2)
    app.find("drawing area", "Overview").queryComponent().grabFocus()
    for key, expected in [("Home", (0, 1.6)), ("Next", (1.44, 3.04)), ("Left", (1.28, 2.88))]:
        app.key(key)
        app.wait_range(*expected)


def test_a_selection_snaps_and_its_edges_move(app):
    axis = Axis(app)
    rows = [row_y(app, index) for index in range(4)]
    _, top, _, _ = app.area_of(RED)
    drag((axis.x(8) - 4, rows[2]), (axis.x(4) + 4, rows[0]), "shift")
    wait_selection(app, 4, 8, "3 containers")
    drag((axis.x(8), rows[1]), (axis.x(10) + 5, rows[3]))
    wait_selection(app, 4, 10, "3 containers")
    drag((axis.x(6), top + 1), (axis.x(6), rows[1]))
    wait_selection(app, 4, 10, "2 containers")
    drag((axis.x(1), rows[0]), (axis.x(2), rows[0]), "shift", last=("key", "Escape"))
    wait_selection(app, 4, 10, "2 containers")
    app.key("f")
    app.wait_range(3.7, 10)
    app.key("ctrl+a")
    wait_selection(app, Decimal("3.7"), 10, "all containers")
    app.key("Escape")
    app.wait_gone("label", "Selected .*")


def test_keys_select_from_the_inspected_state(app):
    axis = Axis(app)
    rows = [row_y(app, index) for index in range(4)]
    xdotool("mousemove", axis.x(6), rows[0], "click", 1, "sleep", 0.2, "key", "v")
    wait_selection(app, 4, 8, "1 container")
    xdotool("mousemove", axis.x(9), rows[3], "click", 1, "sleep", 0.2, "key", "shift+v")
    wait_selection(app, 4, 10, "2 containers")
    app.key("Escape", "f", "v")
    xdotool("mousemove", axis.x(9), rows[3], "key", "w")
    app.wait_range(3, 9.667)
    assert selection(app) is None


def test_bookmarks(app):
    axis = Axis(app)
    y = row_y(app, 0)
    xdotool("mousemove", axis.x(8) + 3, y, "key", "m")
    app.find("label", "8 s")
    drag((axis.x(0) + 2, y), (axis.x(4), y), "shift")
    app.key("m", "ctrl+z")
    app.until(lambda: bookmarks(app) == ["Mark 2", "Mark 1"], "two bookmarks")
    app.wait_gone("label", "Selected .*")
    app.click("push button", "Rename")
    app.find("text", "Name")
    xdotool("type", "<b>warm & fast")
    app.key("Return")
    app.until(lambda: bookmarks(app) == ["<b>warm & fast", "Mark 1"], "the new name")
    app.wait_range(0, 10)
    app.click("label", "Mark 1")
    app.wait_range(7.5, 8.5)
    app.key("Up", "Return")
    app.wait_range(0, 4.2)
    app.key("F2", "x", "Escape", "Down", "Delete")
    app.until(lambda: bookmarks(app) == ["<b>warm & fast"], "one bookmark")
    app.key("F2", "y")
    app.click("drawing area", "Overview")
    app.until(lambda: bookmarks(app) == ["y"], "the name to be kept")
    app.click("push button", "Delete")
    app.wait_gone("list item")


def test_go_to_a_time(app):
    go_to(app, "20s")
    app.find("label", "The run lasts from 0 s to 10 s.")
    app.key("Escape")
    app.wait_gone("text", "Time or Range")
    for text, expected in [("30%", (2.5, 3.5)), ("1500ms to 4s", (1.5, 4)), ("10", (7.5, 10))]:
        go_to(app, text)
        app.wait_range(*expected)


def test_undo_takes_back_a_gesture_at_a_time(app):
    axis = Axis(app)
    y = axis.overview_y
    app.key("w", "w")
    app.wait_range(2.778, 7.222)
    drag((axis.x(5), y), (axis.x(6), y))
    app.wait_range(3.778, 8.222)
    drag((axis.x(6), y), (axis.x(4), y))
    app.wait_range(1.778, 6.222)
    wheel(WHEEL_DOWN, 3)
    app.wait_range(3.111, 7.556)
    for expected in [(1.778, 6.222), (3.778, 8.222), (2.778, 7.222), (0, 10)]:
        app.key("ctrl+z")
        app.wait_range(*expected)
    app.key("ctrl+shift+z")
    app.wait_range(2.778, 7.222)
    app.click("push button", "Redo")
    app.wait_range(3.778, 8.222)


def test_typing_is_one_step(app):
    app.key("w")
    app.wait_range(1.667, 8.333)
    app.key("ctrl+f")
    xdotool("type", "--delay", 400, "wait")
    app.until(lambda: RED not in app.pixels(), "the rest to be dimmed")
    app.key("ctrl+z")
    app.until(lambda: {RED, BLUE, GREEN} <= set(app.pixels()), "all colours")
    app.click("push button", "Undo")
    app.wait_range(0, 10)


def test_the_picture_is_copied(app):
    app.key("ctrl+shift+c")
    app.find("label", "Copied the picture")
    pasted = subprocess.run([sys.executable, "-c", PASTE], capture_output=True, text=True,
                            timeout=PATIENCE, env={**os.environ, "NO_AT_BRIDGE": "1"})
    assert pasted.stdout.split() == [str(2 * box(app.timeline())[2]), "True"]


def test_the_shortcuts_window_lists_every_accelerator(app):
    """It warns of each one that it lacks, and a warning fails the test."""
    app.key("ctrl+question")
    app.find("label", "Select the visible range")
    app.focus("Keyboard Shortcuts")
    app.key("Escape")
    app.wait_gone("label", "Select the visible range")
