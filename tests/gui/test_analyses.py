"""The analysis pane: its tabs, tables, charts and options, and the way back to the timeline."""
import os
import subprocess
import sys

import pytest

from desktop import xdotool
from driver import extents
from test_access import assert_all_named, has_state
from test_navigation import box, go_to
from traces import BLUE, GREEN, RED, three_phases

PASTE = """import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk
print(Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text() or "", end="")
"""


def tabs(app):
    return list(app.find("filler", "Analyses"))


def wait_page(app, title, caption="Whole run.*"):
    """A page has a description once its table and chart are complete."""
    app.find("label", caption)
    app.until(lambda: app.find("filler", title).description, f"the page {title}")


def open_page(app, title):
    app.click("toggle button", title)
    wait_page(app, title)


def table(app):
    return app.until(lambda: app.showing("table", "Table") + app.showing("tree table", "Table"),
                     "the table")[0].queryTable()


def cell(app, row, title):
    listed = table(app)
    titles = [listed.getColumnDescription(column) for column in range(listed.nColumns)]
    found = listed.getAccessibleAt(row, titles.index(title))
    return found[found.childCount - 1] if found.childCount else found


def wait_column(app, title, *texts):
    app.until(lambda: [cell(app, row, title).name.replace("\N{NO-BREAK SPACE}", " ")
                       for row in range(min(table(app).nRows, len(texts) + 1))] == list(texts),
              f"{title} to be {texts}")


def chart_pixels(app):
    return app.desktop.pixels(*box(app.find("drawing area", "Chart")))


def point_of(app, color):
    x, y, width, _ = box(app.find("drawing area", "Chart"))
    place = app.until(lambda: color in (pixels := chart_pixels(app)) and pixels, "a colour") \
        .index(color)
    return x + place % width + 5, y + place // width + 5


def test_it_starts_folded_and_folds_again(app):
    assert not app.showing("drawing area", "Chart")
    height = box(app.timeline())[3]
    open_page(app, "Profile")
    assert box(app.timeline())[3] < height * 0.6
    assert {RED, BLUE, GREEN} <= set(chart_pixels(app))
    assert not has_state(app.find("push button", "Undo"), "SENSITIVE")
    app.key("shift+F9")
    app.wait_gone("drawing area", "Timeline")
    app.key("ctrl+F9")
    app.wait_gone("drawing area", "Chart")
    app.until(lambda: box(app.timeline())[3] == height, "the timeline's room")


def test_it_follows_the_range_and_the_selection(app):
    open_page(app, "Profile")
    wait_column(app, "Exclusive", "16.0 s", "16.0 s", "8.00 s")
    go_to(app, "3s..6s")
    wait_page(app, "Profile", r"Range: 3\.0.*")
    wait_column(app, "State", "wait", "compute")
    wait_column(app, "Exclusive", "8.00 s", "4.00 s")
    app.key("ctrl+a", "ctrl+0")
    app.wait_range(0, 10)
    wait_page(app, "Profile", r"Selection: 3\.0.*")
    wait_column(app, "Exclusive", "8.00 s", "4.00 s")


def test_a_slow_picture_comes_after_the_page_that_it_gave_way_to(launch, home):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--shape=many", "--records=2000000", "-o",
                    home / "many.paje"], check=True)
    app = launch("many.paje", LOOMVIEW_THREADS="1")
    start, end = app.range()
    open_page(app, "Profile")
    app.key("plus")
    wait_page(app, "Profile", "Range: .*")
    app.until(lambda: app.range()[0] > start, "the closer picture")
    app.key("ctrl+0", "ctrl+F9")
    app.wait_range(start, end, within=(end - start) / 100)


def test_sorting_and_copying(app):
    open_page(app, "Profile")
    for order in (["compute", "output", "wait"], ["wait", "output", "compute"],
                  ["compute", "wait", "output"]):
        app.find("table column header", "State").queryAction().doAction(0)
        wait_column(app, "State", *order)
    x, y, _, height = box(cell(app, 2, "Calls"))
    xdotool("mousemove", x + 5, y + height // 2, "click", 1)
    app.find("label", "4 matches")
    app.key("ctrl+c")
    heading, row = app.until(lambda: subprocess.check_output([sys.executable, "-c", PASTE],
                                                             text=True), "the rows").splitlines()
    copied = dict(zip(heading.split("\t"), row.split("\t")))
    assert (copied["State"], copied["Calls"]) == ("output", "4")
    app.key("Escape")
    app.wait_gone("label", "4 matches")


def test_a_click_is_one_step_and_leaves_the_chart_in_place(app):
    open_page(app, "Profile")
    place = box(app.find("drawing area", "Chart"))
    x, y = point_of(app, GREEN)
    xdotool("mousemove", x, y, "mousemove", x + 2, y)
    app.until(app.tooltip_pixels, "a tooltip")
    xdotool("click", 1)
    app.until(lambda: RED not in app.pixels() and GREEN in app.pixels(), "the others to fade")
    assert box(app.find("drawing area", "Chart")) == place
    wait_column(app, "State", "compute", "wait", "output")
    app.key("ctrl+z")
    app.until(lambda: RED in app.pixels(), "the colours")
    assert not has_state(app.find("push button", "Undo"), "SENSITIVE")


def test_a_page_that_zooms_the_timeline_keeps_its_range(app):
    open_page(app, "Activity")
    x, y = point_of(app, BLUE)
    xdotool("mousemove", x + 20, y + 20, "mousedown", 1, "mousemove", x + 60, y + 20,
            "mousemove", x + 100, y + 20, "mouseup", 1)
    app.until(lambda: 4 <= app.range()[0] < app.range()[1] <= 8, "a range within the wait")
    wait_page(app, "Activity")
    app.click("push button", "Follow the Timeline")
    wait_page(app, "Activity", "Range: .*")
    assert RED not in chart_pixels(app)


def test_a_double_click_goes_into_a_branch_and_leaves_no_query(app):
    open_page(app, "Call Tree")
    xdotool("mousemove", *point_of(app, GREEN), "click", "--repeat", 2, "--delay", 30, 1)
    wait_column(app, "State", "output")
    app.until(lambda: RED in app.pixels(), "the colours")


def test_options_are_saved_with_the_view(app, launch, home):
    open_page(app, "Profile")
    app.find("combo box", "By").querySelection().selectChild(3)
    app.until(lambda: not app.showing("table column header", "State"), "another table")
    headings = [heading.name for heading in app.showing("table column header")]
    app.key("ctrl+s")
    app.type_in_chooser("Save View", str(home / "kept.loomview"))
    app.until((home / "kept.loomview").exists, "the file")
    app.quit()
    again = launch("kept.loomview")
    wait_page(again, "Profile")
    assert [heading.name for heading in again.showing("table column header")] == headings
    again.click("push button", "Reset the Options")
    again.find("table column header", "State")


def launch_with_counters(launch, home, name="run.otf2", format="otf2"):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000", "--counters=2",
                    "--format", format, "-o", home / name], check=True)
    app = launch(name)
    app.range()
    return app


def test_a_wrong_formula_is_refused_in_place(launch, home):
    app = launch_with_counters(launch, home)
    open_page(app, "Counters")
    assert app.find("combo box", "Metric")
    entry = app.find("text", "Formula")
    entry.queryComponent().grabFocus()
    xdotool("type", "x=(1")
    app.key("Return")
    app.find("label", "Formula: .*")
    assert not app.showing("push button", "Reset the Options")


def test_a_table_is_saved_as_the_command_prints_it(app, write, home):
    open_page(app, "Profile")
    app.click("toggle button", "Export the Analysis")
    app.choose_from_open_menu("Save the Table as CSV…")
    app.type_in_chooser(app.find("file chooser").name, str(home / "table.csv"))
    app.until((home / "table.csv").exists, "the file")
    assert (home / "table.csv").read_bytes() == subprocess.check_output(
        [os.environ["LOOMVIEW_CLI"], "profile", write("copy.paje"), "--format=csv"])


def test_a_long_table_grows_as_it_is_scrolled(launch, write):
    states = "".join(f"6 {8 + i / 5000:.4f} S r0 s{i}\n" for i in range(1, 4998))
    app = launch(write("many.paje", three_phases().replace("5 10 R r0", states + "5 10 R r0")))
    app.range()
    open_page(app, "Profile")
    app.find("label", "Rows 1 to 2,?000 of 5,?000.*")
    app.find("table", "Table").queryComponent().grabFocus()
    app.key("End")
    app.find("label", "Rows 1 to 4,?000 of 5,?000.*")


def test_other_tabs_are_offered_as_further_runs(launch, write):
    app = launch(write("small.paje"), write("large.paje", three_phases(n_nodes=4)))
    app.range()
    open_page(app, "Efficiency")
    assert not app.showing("combo box", "Scaling")
    app.click("check box", "Other Open Traces")
    wait_page(app, "Efficiency", "2 whole runs")
    assert app.find("combo box", "Scaling")
    app.key("ctrl+Tab", "ctrl+w")
    wait_page(app, "Efficiency")
    assert not app.showing("check box", "Other Open Traces")


@pytest.mark.parametrize("name, format", [("run.paje", "paje"), ("run.otf2", "otf2"),
                                          ("run.prv", "paraver")])
def test_every_page_completes_and_names_its_controls(launch, home, name, format):
    app = launch_with_counters(launch, home, name, format)
    for title in [tab.name for tab in tabs(app)]:
        app.key("alt+Next")
        wait_page(app, title)
        assert len(set(chart_pixels(app))) > 2
    assert_all_named(app, "the analyses")


@pytest.mark.parametrize("letters", [5, 12, 20, 40])
def test_the_chart_cuts_no_column_in_two(launch, write, letters):
    app = launch(write("run.paje", three_phases(first_state="w" * letters)))
    open_page(app, "Profile")
    left, _, width, _ = box(app.find("table", "Table"))
    for column in range(table(app).nColumns):
        x, _, across, _ = box(table(app).getColumnHeader(column))
        assert not x + 16 < left + width < x + across - 5


def test_a_column_cannot_be_dragged_away(app):
    open_page(app, "Profile")
    heading = app.find("table column header", "Calls")
    x, y, width, height = extents(heading)
    xdotool("mousemove", x + width - 1, y + height // 2, "mousedown", 1, "sleep", 0.2,
            "mousemove", x + 5, y + height // 2, "sleep", 0.2,
            "mousemove", x - 100, y + height // 2, "sleep", 0.2, "mouseup", 1)
    app.until(lambda: extents(heading)[2] == 24, "the narrowest width")
