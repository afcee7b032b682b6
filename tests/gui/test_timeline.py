"""Moving through an open trace with the mouse and the keys."""
import signal
import subprocess
import sys
from pathlib import Path

from desktop import xdotool
from traces import BLUE, GREEN, RED, three_phases

WHEEL_UP, WHEEL_DOWN, WHEEL_RIGHT = 4, 5, 7


def wheel(button, times, *modifiers):
    xdotool(*(word for key in modifiers for word in ("keydown", key)),
            "click", "--repeat", times, "--delay", 10, button,
            *(word for key in modifiers for word in ("keyup", key)))


def count_rows(app):
    """Of states: the runs of red down the left of the plot."""
    left, top, _, bottom = app.area_of(RED)
    column = [0] + app.desktop.pixels(left + 2, top, 1, bottom - top + 1)
    return sum(above != RED == below for above, below in zip(column, column[1:]))


def swatch_in_tooltip(app):
    return {RED, GREEN, BLUE} & set(app.tooltip_pixels())


def is_dark(app):
    return sum(app.pixels()[0].to_bytes(3)) < 3 * 0x80


def legend(app):
    return [cell.name for cell in app.showing("table cell", ".+")]


def test_keys_zoom_and_pan(app):
    for key, start, end in [
            ("w", 1.667, 8.333), ("plus", 2.778, 7.222), ("d", 3.222, 7.667),
            ("Right", 3.667, 8.111), ("a", 3.222, 7.667), ("Left", 2.778, 7.222),
            ("End", 5.556, 10), ("Home", 0, 4.444), ("s", 0, 6.667), ("minus", 0, 10),
            ("w", 1.667, 8.333), ("ctrl+0", 0, 10)]:
        app.key(key)
        app.wait_range(start, end)


def test_the_wheel_zooms_at_the_pointer_and_pans(app):
    left, top, _, _ = app.area_of(RED)
    width = app.area_of(GREEN)[2] - left
    xdotool("mousemove", app.area_of(GREEN)[0], top + 5)
    wheel(WHEEL_UP, 3, "ctrl")
    length = 10 / 1.25**3
    start = 8 - 0.8 * length
    app.wait_range(start, start + length)

    def expect_move(pixels):
        nonlocal start
        start += pixels / width * length
        app.wait_range(start, start + length)

    wheel(WHEEL_UP, 2, "shift")
    expect_move(-120)
    wheel(WHEEL_RIGHT, 1)
    expect_move(60)
    xdotool("mousedown", 2, "mousemove_relative", 50, 0, "mousemove_relative", 50, 0, "mouseup", 2)
    expect_move(-100)


def test_escape_abandons_a_dragged_range(app):
    xdotool("mousemove", *app.point(0.3, 0.2), "mousedown", 1, "mousemove", *app.point(0.5, 0.2),
            "key", "Escape", "mouseup", 1, "mousemove", 0, 0)
    app.click("push button", "Zoom In")
    app.wait_range(1.667, 8.333)


def test_rows_grow_and_scroll(launch, write):
    app = launch(write("many.paje", three_phases(n_nodes=30)))
    app.wait_range(0, 10)
    bar = app.find("scroll bar", "Rows").queryValue()
    assert bar.maximumValue == 0
    xdotool("mousemove", *app.point(0.9, 0.01))
    wheel(WHEEL_UP, 8, "ctrl", "shift")
    app.until(lambda: count_rows(app) < 20 and bar.maximumValue > 0, "taller rows")
    wheel(WHEEL_DOWN, 2)
    app.until(lambda: bar.currentValue == 120, "the rows to scroll")
    app.key("ctrl+0")
    app.until(lambda: bar.maximumValue == 0, "the rows to fit")


def test_a_click_folds_and_unfolds_a_node(app):
    assert count_rows(app) == 4
    place = app.point(0, 0)[0] + 12, app.area_of(RED)[1] + 24
    xdotool("mousemove", *place, "click", 1, "mousemove", 0, 0)
    app.until(lambda: count_rows(app) == 3, "one folded node")
    xdotool("mousemove", *place, "click", 1, "mousemove", 0, 0)
    app.until(lambda: count_rows(app) == 4, "no folded node")
    app.choose_from_menu("Rows", "Fold All")
    app.until(lambda: count_rows(app) == 2, "two folded nodes")


def test_the_tooltip_follows_the_pointer_and_names_stay_text(launch, write):
    name = "<b>solve</i> &co"
    app = launch(write("markup.paje", three_phases(first_state=name)))
    app.wait_range(0, 10)
    app.find("table cell", name)
    left, top, _, _ = app.area_of(RED)
    xdotool("mousemove", left + 20, top + 5, "mousemove", left + 22, top + 5)
    app.until(lambda: swatch_in_tooltip(app) == {RED}, "the tooltip of the first state")
    xdotool("mousemove", app.area_of(GREEN)[0] + 20, top + 5)
    app.until(lambda: swatch_in_tooltip(app) == {GREEN}, "the tooltip of the last state")
    xdotool("mousemove", 0, 0)
    app.until(lambda: not app.tooltip_pixels(), "the tooltip to go")


def test_the_legend_follows_the_range_and_folds_away(app):
    app.until(lambda: legend(app)[-2:] == ["output", "20.0%"], "the whole run's legend")
    app.key("w", "w", "Home")
    app.until(lambda: legend(app) == ["compute", "90.0%", "wait", "10.0%"], "the range's legend")
    right = app.area_of(BLUE)[2]
    app.key("F9")
    app.wait_gone("table cell")
    app.until(lambda: app.area_of(BLUE)[2] > right + 100, "the timeline to take the room")


def test_messages_switch_off(launch, write):
    app = launch(write("message.paje", three_phases(with_message=True)))
    app.wait_range(0, 10)

    def red_to_green():
        pixels = app.pixels()
        return pixels.count(RED) / pixels.count(GREEN)

    with_arrow = red_to_green()
    app.click("toggle button", "Messages")
    app.until(lambda: red_to_green() > with_arrow * 1.001, "the arrow to uncover the red")


def test_the_style_follows_the_desktop(launch, write):
    with subprocess.Popen([sys.executable, Path(__file__).with_name("dark_portal.py")],
                          stdout=subprocess.PIPE) as portal:
        try:
            assert portal.stdout.readline() == b"ready\n"
            app = launch(write("phases.paje"))
            app.wait_range(0, 10)
            app.until(lambda: is_dark(app), "a dark background")
            portal.send_signal(signal.SIGUSR1)
            app.until(lambda: not is_dark(app), "a light background")
        finally:
            portal.kill()


def test_about(app):
    app.choose_from_menu("About Loomview")
    app.find("label", "See where a parallel program spends its time")
    app.focus("About Loomview")
    app.key("Escape")
    app.wait_gone("dialog")
