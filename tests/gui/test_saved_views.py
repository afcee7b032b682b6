"""Saving, reopening and applying views and palettes, and the question on closing."""
import xml.etree.ElementTree as ElementTree

import pytest

from traces import RED, three_phases

QUESTION = "Save the bookmarks of “{}.paje” in a view\\?"
MAGENTA = 0xff00ff


def zoom_in(app):
    whole = app.range()
    app.key("plus")
    app.until(lambda: app.range() != whole, "the zoom")
    return app.range()


def bookmarks_in(path):
    return [mark.get("name") for mark in ElementTree.parse(path).iter("bookmark")]


def add_bookmark(app, title="phases.paje"):
    app.focus(title)
    app.timeline().queryComponent().grabFocus()
    app.key("m")


def answer(app, button, name="phases"):
    app.find("label", QUESTION.format(name))
    app.find("push button", button).queryAction().doAction(0)


def view_of(trace, body=""):
    return f'<loomview version="1"><trace relative="{trace}"/>{body}</loomview>'


TWO_TO_SIX = '<time><range from="2" to="6"/></time>'


def test_save_and_reopen(app, launch, home):
    zoomed = zoom_in(app)
    add_bookmark(app)
    app.key("ctrl+s")
    app.type_in_chooser("Save View", str(home / "mine.loomview"))
    app.find("alert", "Saved “mine.loomview”")
    assert bookmarks_in(home / "mine.loomview") == ["Mark 1"]
    app.focus("phases.paje")
    app.key("ctrl+w")
    app.find("label", "Drop a Trace Here")
    app.click("label", "mine.loomview")
    app.wait_range(*zoomed)

    (home / "mine.loomview").rename(home / "any name")
    again = launch("any name")
    again.wait_range(*zoomed)
    zoom_in(again)
    again.key("ctrl+s")
    again.find("alert", "Saved “any name”")
    assert bookmarks_in(home / "any name") == ["Mark 1"]


def test_the_time_unit_is_kept(launch, write):
    write("phases.paje")
    view = write("v.loomview", view_of('phases.paje" time-unit="ms'))
    app = launch(view)
    app.wait_range(0, 0.01, within=1e-5)
    app.key("ctrl+s")
    app.find("alert", "Saved.*")
    assert ElementTree.parse(view).find("trace").get("time-unit") == "ms"


def test_a_moved_trace_is_asked_for(launch, write):
    view = write("v.loomview", view_of("gone.paje", TWO_TO_SIX))
    app = launch(view)
    app.type_in_chooser("Where Is the Trace?", str(write("elsewhere/here.paje")))
    app.wait_range(2, 6)
    app.focus("here.paje")
    app.key("ctrl+s")
    app.find("alert", "Saved.*")
    assert ElementTree.parse(view).find("trace").get("relative") == "elsewhere/here.paje"


def test_a_newer_view_is_refused(launch, write):
    launch(write("v.loomview", '<loomview version="99"/>')).find("alert", "v.loomview.*newer.*")


def test_applying_says_what_did_not_match_and_keeps_bookmarks(app, write):
    add_bookmark(app)
    rows = '<rows><container name="node-7" hidden="yes"/></rows>'
    app.choose_from_menu("Saved Views", "Apply View…")
    app.type_in_chooser("Apply View", str(write("v.loomview", view_of("x", TWO_TO_SIX + rows))))
    app.find("alert", r".*\(1\): node-7")
    app.wait_range(2, 6)
    app.focus("phases.paje")
    app.key("ctrl+w")
    answer(app, "Close without Saving")
    app.find("label", "Drop a Trace Here")


def test_palettes(app, write, home):
    palette = write("p.loompalette", '<loomview-palette version="1">'
                    '<color name="compute" rgb="#ff00ff"/></loomview-palette>')
    app.choose_from_menu("Saved Views", "Load Palette…")
    app.type_in_chooser("Load Palette", str(palette))
    app.until(lambda: MAGENTA in (pixels := app.pixels()) and RED not in pixels, "the colour")
    app.choose_from_menu("Saved Views", "Save Palette…")
    app.type_in_chooser("Save Palette", str(home / "out.loompalette"))
    app.find("alert", "Saved.*")
    assert [color.attrib for color in ElementTree.parse(home / "out.loompalette").getroot()] == [
        {"name": "compute", "rgb": "#ff00ff"}]


@pytest.mark.parametrize("key", ["ctrl+w", "ctrl+shift+w", "ctrl+q"])
def test_closing_can_be_cancelled(app, key):
    add_bookmark(app)
    app.key(key)
    answer(app, "Cancel")
    app.wait_gone("push button", "Close without Saving")
    app.focus("phases.paje")
    app.timeline().queryComponent().grabFocus()
    zoom_in(app)


def test_quitting_asks_about_each_tab(launch, write, home):
    app = launch(write("a.paje"), write("b.paje", three_phases(3)))
    app.until(lambda: not app.loaders(), "both to load")
    for name, summary in ("a", "4 containers.*"), ("b", "6 containers.*"):
        app.find("label", summary)
        app.range()
        add_bookmark(app, f"{name}.paje")
        app.key("ctrl+Tab")
    app.key("ctrl+q")
    answer(app, "Save", "a")
    app.type_in_chooser("Save View", str(home / "a.loomview"))
    answer(app, "Close without Saving", "b")
    app.process.wait(60)
    assert bookmarks_in(home / "a.loomview") == ["Mark 1"]
