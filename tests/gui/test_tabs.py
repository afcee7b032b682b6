"""Several traces in tabs and windows."""
import signal

import pytest

from desktop import xdotool


def tabs(app):
    return [tab.name for tab in app.showing("page tab", ".+")]


def wait_tabs(app, *names):
    app.until(lambda: tabs(app) == [f"{name}.paje" for name in names], f"the tabs {names}")


@pytest.fixture
def three(launch, write):
    app = launch(write("a.paje"), write("b.paje"), write("c.paje"))
    app.find("frame", "a.paje")
    wait_tabs(app, *"abc")
    app.until(lambda: not app.loaders(), "all to load")
    app.wait_range(0, 10)
    return app


def test_each_tab_keeps_its_view(three):
    three.key("plus")
    three.until(lambda: three.range() != (0, 10), "the zoom")
    zoomed = three.range()
    for key, name in [("ctrl+Tab", "b"), ("ctrl+Next", "c"), ("ctrl+shift+Tab", "b")]:
        three.key(key)
        three.find("frame", f"{name}.paje")
        three.wait_range(0, 10)
    three.key("ctrl+Prior")
    three.wait_range(*zoomed)
    three.key("ctrl+0")
    three.wait_range(0, 10)


def test_reorder_and_close_down_to_the_welcome_page(three):
    three.key("ctrl+shift+Next")
    wait_tabs(three, *"bac")
    x, y, width, height = three.find("page tab", "c.paje").queryComponent().getExtents(0)
    xdotool("mousemove", x + width // 2, y + height // 2, "click", 2)
    wait_tabs(three, *"ba")
    three.click("page tab", "b.paje")
    three.find("frame", "b.paje")
    three.key("ctrl+w")
    three.find("frame", "a.paje")
    wait_tabs(three)
    three.key("ctrl+w")
    three.find("label", "Drop a Trace Here")
    three.key("ctrl+w")
    three.process.wait(60)


def test_move_a_tab_to_a_new_window(three):
    three.choose_from_menu("Tabs and Windows", "Move Tab to New Window")
    wait_tabs(three, *"bc")
    three.focus("b.paje")
    three.key("ctrl+shift+w")
    three.until(lambda: [frame.name for frame in three.showing("frame")] == ["a.paje"], "one")
    three.focus("a.paje")
    three.key("plus")
    three.until(lambda: three.range() != (0, 10), "the moved trace to respond")


def test_a_scrolled_pane_moves_to_a_taller_window(three):
    three.click("radio button", "Display")
    xdotool("getwindowfocus", "windowsize", 1000, 400, "sleep", 0.5, "mousemove", 760, 200,
            "click", "--repeat", 30, "--delay", 10, 5)
    three.choose_from_menu("Tabs and Windows", "Move Tab to New Window")
    wait_tabs(three, *"bc")
    three.focus("a.paje")


def test_a_busy_window_is_closed_twice(app):
    app.key("ctrl+n")
    app.find("label", "Drop a Trace Here")
    app.focus("Loomview")
    app.process.send_signal(signal.SIGSTOP)
    xdotool("keydown", "ctrl", "w", "q", "keyup", "q", "w", "ctrl")
    app.process.send_signal(signal.SIGCONT)
    assert app.process.wait(60) == 0


def test_tabs_load_and_fail_on_their_own(launch, write):
    app = launch(write("slow.faulty", "faulty:hang"), write("bad.paje", "no trace"),
                 write("good.paje"))
    app.find("alert", ".*bad.paje.*")
    app.find("progress bar", "Loading")
    app.key("ctrl+Tab")
    app.wait_range(0, 10)
    assert tabs(app) == ["slow.faulty", "good.paje"] and not app.showing("progress bar")
    app.key("ctrl+Tab")
    app.find("progress bar", "Loading")
    app.key("Escape")
    app.find("frame", "good.paje")
    app.until(lambda: not app.loaders(), "the loader to end")


def drag_tab(app, name, to_x, to_y):
    x, y, width, height = app.find("page tab", name).queryComponent().getExtents(0)
    x, y = x + width // 2, y + height // 2
    xdotool("mousemove", x, y, "mousedown", 1)
    for step in range(1, 11):
        xdotool("mousemove", x + (to_x - x) * step // 10,
                y if to_y is None else y + (to_y - y) * step // 10, "sleep", 0.05)
    xdotool("mouseup", 1)


def test_drag_a_tab_along_the_bar_and_out(three):
    drag_tab(three, "a.paje", 1150, None)
    wait_tabs(three, *"bca")
    drag_tab(three, "c.paje", 640, 700)
    wait_tabs(three, *"ba")
    three.find("frame", "c.paje")
    assert len(three.showing("frame")) == 2
