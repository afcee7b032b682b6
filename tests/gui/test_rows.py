"""Sorting, folding, pinning and filtering rows, and their call stacks."""
import os
import subprocess

import pytest

from desktop import xdotool
from test_access import has_state
from traces import three_phases

FILES = {"paje": "run.paje", "otf2": "run/traces.otf2", "paraver": "run.prv"}
N_RANKS, SLOW_RANK = 32, 21


@pytest.fixture(params=FILES)
def run(request, launch, home):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], f"--ranks={N_RANKS}", "--records=20000",
                    f"--slow-rank={SLOW_RANK}", "--format", request.param,
                    "-o", home / FILES[request.param]], check=True)
    app = launch(FILES[request.param])
    app.range()
    return app


def open_menu(app, down):
    xdotool("mousemove", *app.point(0.3, down), "click", 3)


def close_menu(app):
    """Returns its heading, the path of the row's container."""
    title = app.find("menu item").name.strip()
    app.key("Escape")
    app.wait_gone("menu item")
    return title


def row_at(app, down):
    open_menu(app, down)
    return close_menu(app)


def top_row(app):
    """The Menu key takes that one while the pointer is elsewhere."""
    xdotool("mousemove", 1279, 0)
    app.timeline().queryComponent().grabFocus()
    app.key("Menu")
    return close_menu(app)


def wait_top_row(app, ending):
    app.until(lambda: top_row(app).replace(" ", "-").lower().endswith(ending), f"{ending} on top")


def choose(app, down, role, item):
    open_menu(app, down)
    app.click(role, item + r"\s*")
    app.wait_gone("menu item")


def test_find_the_slowest_rank(run):
    first = top_row(run)
    assert str(SLOW_RANK) not in first
    choose(run, 0.5, "menu item", "Sort by Useful Work")
    run.until(lambda: str(SLOW_RANK) in top_row(run), "the slow rank on top")
    run.key("ctrl+z")
    run.until(lambda: top_row(run) == first, "the trace's order")


def test_fold_to_nodes(run):
    rank = top_row(run)
    assert "rank" in rank.lower()
    run.key("l")
    run.until(lambda: "rank" not in top_row(run).lower(), "a node on top")
    node = top_row(run)
    assert rank.startswith(node + "/")
    assert "rank" not in row_at(run, 0.25).lower()
    run.key("shift+l")
    run.until(lambda: top_row(run) == rank, "the ranks to return")


def test_a_flame_chart_by_key_and_by_its_button(run):
    first = top_row(run)
    place = 0.115  # in the second or third row
    assert row_at(run, place) != first
    xdotool("mousemove", 1279, 0)
    run.key("c")
    run.until(lambda: row_at(run, place) == first, "the first row to grow")
    background = run.pixels()[0]
    x, y = run.point(0, place)
    line = run.desktop.pixels(x, y, 400, 1)
    plot = next(i for i in range(380) if background not in line[i:i + 20])
    xdotool("mousemove", x + plot - 8, y, "click", 1)
    run.until(lambda: row_at(run, place) != first, "the first row to shrink")


def test_pin_hide_and_filter(launch, write):
    app = launch(write("many.paje", three_phases(n_nodes=20)))
    app.wait_range(0, 10)
    chosen = row_at(app, 0.5)
    choose(app, 0.5, "check menu item", "Pin")
    wait_top_row(app, chosen)
    app.key(*["shift+w"] * 5, "Page_Down")
    assert top_row(app) == chosen
    app.key("ctrl+0", "shift+p")
    wait_top_row(app, "rank-0")
    app.key("h")
    wait_top_row(app, "rank-1")
    app.key("shift+h")
    wait_top_row(app, "rank-0")

    app.click("radio button", "Display")
    app.click("text", "Filter Rows")
    xdotool("type", "RANK-3?")
    wait_top_row(app, "rank-30")
    app.key("ctrl+z")
    app.until(lambda: app.find("text", "Filter Rows").queryText().getText(0, -1) != "RANK-3?",
              "the filter to follow the undo")


@pytest.mark.parametrize("role, name", [("combo box", "Sort Rows|As in the trace"),
                                        ("spin button", ".*")])
def test_the_wheel_scrolls_the_display_page_and_changes_no_control(app, role, name):
    app.click("toggle button", "Profile")
    app.click("radio button", "Display")
    control = app.find(role, name)
    x, y, width, height = control.queryComponent().getExtents(0)
    xdotool("mousemove", x + width // 4, y + height // 2, "click", 5)
    app.until(lambda: control.queryComponent().getExtents(0)[1] < y, "the page to scroll")
    assert not has_state(app.find("push button", "Undo"), "SENSITIVE")


def test_sort_by_a_typed_state_and_cut_the_stacks(run):
    run.click("radio button", "Display")
    run.click("combo box", "Sort Rows|As in the trace")
    run.key("End", "Return")
    run.find("text", "State to Sort By")
    xdotool("type", "stencil")
    run.key("Return")
    run.until(lambda: str(SLOW_RANK) in top_row(run), "the slow rank on top")
    run.click("check box", "Cut at depth")
    run.click("radio button", "Legend")
    run.wait_gone("table cell", "stencil")
