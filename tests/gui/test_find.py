"""The Find bar and the legend's controls."""
from desktop import xdotool
from traces import BLUE, GREEN, RED, three_phases


def wait_colors(app, *colors):
    app.until(lambda: {RED, GREEN, BLUE} & set(app.pixels()) == set(colors), f"only {colors}")


def find(app, key, query, status):
    app.key(key)
    app.find("push button", "Longest")
    xdotool("type", query)
    app.find("label", status)


def test_find_counts_dims_and_steps(app):
    find(app, "ctrl+f", "WAI", "4 matches")
    wait_colors(app, BLUE)
    for key, number in [("Return", 1), ("Return", 2), ("shift+Return", 1), ("shift+Return", 4)]:
        app.key(key)
        app.find("label", f"{number} of 4")
    app.key("Escape")
    app.wait_gone("push button", "Longest")
    wait_colors(app, RED, GREEN, BLUE)

    find(app, "slash", ">3s", "8 matches")
    wait_colors(app, RED, BLUE)
    app.click("push button", "Longest")
    app.find("label", "1 of 8")
    xdotool("type", " nothing")
    app.find("label", "No matches")
    app.key("ctrl+a")
    xdotool("type", ">1parsec")
    app.find("label", ".* is not a time.*")


def test_the_legend_hides_and_isolates(launch, write):
    app = launch(write("odd.paje", three_phases(first_state="<b>*")))
    app.click("table cell", r"<b>\*")
    app.key("space")
    wait_colors(app, GREEN, BLUE)
    app.key("Return")
    wait_colors(app, RED)
    app.click("push button", "Show All States")
    wait_colors(app, RED, GREEN, BLUE)
    app.click("table cell", "output")
    app.key("Menu")
    app.find("menu item", "Only This")
    app.key("o")
    wait_colors(app, GREEN)
    app.key("shift+Return")
    wait_colors(app, RED, GREEN, BLUE)
    app.click("check box", "Ignore the trace’s colours")
    wait_colors(app)


def test_find_opens_from_the_legend(app):
    app.click("table cell", "output")
    find(app, "ctrl+f", "out", "4 matches")


def test_the_legend_recolours(app):
    app.click("table cell", "output")
    app.click("push button", "Colour")
    app.focus("Choose a Colour")
    app.click("radio button", "Black")
    app.click("push button", "Select")
    wait_colors(app, RED, BLUE)
    assert app.pixels().count(0x000000) > 1000
    app.click("push button", "Reset Colour")
    wait_colors(app, RED, GREEN, BLUE)


def test_the_selection_stays_with_its_name(app):
    app.click("table cell", "output")
    xdotool("mousemove", *app.point(0.5, 0.9), "click", 1)
    app.key("w", "w", "End")
    app.until(lambda: not app.showing("table cell", "compute"), "the late range's legend")
    app.click("push button", "Only This")
    wait_colors(app, GREEN)


def with_names(n_names):
    lines = three_phases(n_nodes=1).splitlines()
    many = [f"6 {8 + number / n_names} S r0 name-{number}" for number in range(n_names)]
    return "\n".join(lines[:-2] + many + lines[-2:]) + "\n"


def test_a_long_legend_grows_as_it_is_scrolled(launch, write):
    app = launch(write("many.paje", with_names(21000)))
    legend = app.find("table", "Legend")
    table = legend.queryTable()
    app.until(lambda: table.nRows == 20000, "the first names")
    legend.queryComponent().grabFocus()
    app.key("End")
    app.until(lambda: table.nRows == 21003, "all names")


def test_the_legend_searches_many_names(launch, write):
    app = launch(write("many.paje", with_names(10000)))
    table = app.find("table", "Legend").queryTable()
    app.until(lambda: table.nRows == 10003, "all names")
    app.click("text", "Search the Legend")
    xdotool("type", "NAME-987")
    app.until(lambda: table.nRows == 11, "the names found")
    app.find("table cell", "name-9876")
