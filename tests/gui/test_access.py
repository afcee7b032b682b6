"""Use with a screen reader, by keyboard alone, and at scale 2."""
import os
import subprocess

import pytest

from traces import BLUE, RED

# Their content speaks for them; a link is a range of its label's text.
HOLDERS = {"link", "scroll pane", "split pane", "table cell", "viewport"}


def controls(widget):
    """All that can take the focus, also where it is scrolled out of sight."""
    import pyatspi

    for child in widget:
        if child is not None and child.getState().contains(pyatspi.STATE_VISIBLE):
            if child.getState().contains(pyatspi.STATE_FOCUSABLE) and \
                    child.getRoleName() not in HOLDERS:
                yield child
            if child.getRoleName() not in ("table", "tree table"):
                yield from controls(child)


def has_state(widget, name):
    import pyatspi

    return widget.getState().contains(getattr(pyatspi, f"STATE_{name}"))


def is_named(widget):
    import pyatspi

    return widget.name or any(relation.getRelationType() == pyatspi.RELATION_LABELLED_BY
                              for relation in widget.getRelationSet())


def assert_all_named(app, place):
    found = app.until(lambda: [(widget.getRoleName(), bool(is_named(widget)))
                               for widget in controls(app.root)], "the controls")
    assert [(place, role) for role, named in found if not named] == []


def press(widget):
    widget.queryAction().doAction(0)


@pytest.fixture(params=["run.paje", "run.otf2", "run.prv"])
def rich(request, launch, home):
    """A trace with messages and counters, a bookmark, and a state being inspected."""
    name = {"paje": "paje", "otf2": "otf2", "prv": "paraver"}[request.param.split(".")[1]]
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000", "--counters=2",
                    "--format", name, "-o", home / request.param], check=True)
    app = launch(request.param)
    app.range()
    app.key("period", "m")
    return app


def side_pages(app):
    return list(app.find("radio button", "Legend").parent)


def test_every_control_has_a_name(rich):
    seen = set()
    assert len(side_pages(rich)) >= 3
    for page in side_pages(rich):
        press(page)
        rich.until(lambda: has_state(page, "CHECKED"), page.name)
        assert_all_named(rich, page.name)
        for button in rich.showing("toggle button"):
            if button.name in seen or button.name == "Side Pane":
                continue
            seen.add(button.name)
            press(button)
            assert_all_named(rich, button.name)
            press(button)
    assert {"Main Menu", "Recent Traces"} < seen


@pytest.mark.parametrize("key", ["ctrl+f", "ctrl+g", "Menu", "ctrl+comma"])
def test_what_a_key_opens_has_names(app, key):
    before = len(list(controls(app.root))) + len(app.showing("window"))
    app.key(key)
    app.until(lambda: len(list(controls(app.root))) + len(app.showing("window")) > before, key)
    assert_all_named(app, key)
    if app.showing("dialog"):
        app.focus(app.find("dialog").name)
    app.key("Escape")


def test_the_welcome_page_has_names(launch):
    app = launch()
    app.find("label", "Drop a Trace Here")
    assert_all_named(app, "the welcome page")


def test_tab_reaches_every_control_and_comes_back(app):
    """Of a group of radio buttons, and of a list, Tab reaches one; the arrow keys do the rest."""
    for page in side_pages(app):
        press(page)
        app.until(lambda: has_state(page, "CHECKED"), page.name)
        everything = list(controls(app.root))
        missed = {widget for widget in everything
                  if has_state(widget, "SENSITIVE") and has_state(widget, "SHOWING") and
                  widget.getRoleName() not in ("radio button", "list item", "list box", "label",
                                               "table column header", "page tab list")}
        assert app.timeline() in missed
        for _ in range(12 * len(everything)):  # a slow window lets the focus pass unseen
            app.key("Tab")
            app.root.clearCache()  # the news of the focus may still be on its way
            missed = app.until(lambda: [{widget for widget in missed
                                         if not has_state(widget, "FOCUSED")}], "the focus")[0]
            if not missed:
                break
        assert [(page.name, widget.name) for widget in missed] == []


def test_scale_2_is_drawn_to_the_device_pixel(launch, desktop, write):
    """A stretched picture has its edges on every second pixel, or blurred over two."""
    app = launch(write("phases.paje"), GDK_SCALE="2")
    edges = set()
    for _ in range(6):
        shown = app.range()
        line = max((desktop.pixels(0, y, 1280) for y in range(200, 600, 20)),
                   key=lambda pixels: pixels.count(RED))
        edge = line.index(BLUE)
        assert RED in line[edge - 2:edge]
        edges.add(edge % 2)
        app.key("a" if shown[0] > 0 else "w")
        app.until(lambda: app.range() != shown, "the view to move")
    assert edges == {0, 1}
