"""Counter graphs, heat maps and the message filter, from the Display page."""
import os
import subprocess

import pytest

from desktop import xdotool
from traces import RED, three_phases


def extents(widget):
    import driver
    return driver.extents(widget)


def below(widget):
    for child in widget:
        yield child
        yield from below(child)


def reveal(app, role, name):
    """Turns the wheel over the page's margin until the control is well inside it."""
    app.click("radio button", "Display")
    left, top, _, _ = extents(app.find("radio button", "Findings"))
    app.find("label", "Rows")

    def scroll():
        xdotool("mousemove", left + 2, top + 80, "click", "--repeat", 20, "--delay", 5, 5)
        return app.showing(role, name)

    widget = app.until(scroll, name)[0]
    places = [None]
    app.until(lambda: places.append(extents(widget)) or places[-5:] == places[-1:] * 5, "rest")
    return widget


@pytest.mark.parametrize("name, file", [
    ("paje", "run.paje"), ("otf2", "run/traces.otf2"), ("paraver", "run.prv")])
def test_a_counter_as_graph_and_heat_map(launch, home, name, file):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000", "--counters=1",
                    "--format", name, "-o", home / file], check=True)
    app = launch(file)
    app.range()
    # GTK does not call a list within a scrolled page "showing", so go by its heading.
    parts = list(below(reveal(app, "label", "Counters").parent))
    cells = dict(zip(["Name", "Graph", "Heat", "Rate"],
                     (part for part in parts if part.getRoleName() == "table cell")))

    def toggle(column):
        x, y, width, height = extents(cells[column])
        xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)

    def is_hot(pixel):
        return pixel >> 16 > 0xa0 and pixel >> 8 & 0xff > 0xd8 and pixel & 0xff < 0x38

    assert not any(map(is_hot, app.pixels()))
    toggle("Heat")
    app.until(lambda: any(map(is_hot, app.pixels())), "the heat map")
    toggle("Graph")
    app.until(lambda: not any(map(is_hot, app.pixels())), "the states")
    app.click("radio button", "Legend")
    app.find("table cell", "counter")
    app.key("ctrl+z")
    app.wait_gone("table cell", "counter")


def test_filtering_a_message_by_container_and_size(launch, write):
    app = launch(write("message.paje", three_phases(with_message=True)))
    app.wait_range(0, 10)

    def shows_arrow():
        left, top, right, below = app.area_of(RED)
        line = app.desktop.pixels(left + 2, top + (below - top) * 3 // 10, right - left - 4, 1)
        return len(set(line)) > 1

    assert shows_arrow()
    reveal(app, "toggle button", "From or to")
    for container, is_shown in (("rank-1", False), ("node-1", True)):
        app.click("toggle button", "From or to")
        app.find("text", "Search Choices")
        xdotool("type", container)
        app.key("Return")
        app.wait_gone("text", "Search Choices")
        app.until(lambda: shows_arrow() == is_shown, f"the filter {container}")

    app.click("text", "Least Size")
    xdotool("type", "4k")
    app.key("Return")
    app.until(lambda: not shows_arrow(), "a message without a size to go")
    app.click("push button", "Clear Filter")
    app.until(shows_arrow, "the message to come back")
    assert app.find("text", "Least Size").queryText().getText(0, -1) == ""


def test_a_typed_formula_colours_the_timeline(launch, home):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000", "--counters=2",
                    "-o", home / "run.paje"], check=True)
    app = launch("run.paje")
    app.range()
    x, y, width, height = extents(reveal(app, "text", "Colour by metric"))

    def enter(text):
        xdotool("mousemove", x + width // 2, y + height // 2, "click", 1, "key", "ctrl+a")
        xdotool("type", text)
        app.key("Return")

    enter("TOT_INS / TOT_INS")
    app.until(lambda: list(app.pixels()).count(0xfde725) > 10000, "the top of the scale")
    enter("TOT_INS /")
    app.find("label", "The formula .* is incomplete.*")
    enter("States")
    app.until(lambda: 0xfde725 not in app.pixels(), "the states")
