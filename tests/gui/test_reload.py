"""Reading a trace again, in the same view."""
import pytest

from traces import three_phases

OFFER = "The trace’s file has changed"


def zoom_in(app):
    whole = app.range()
    app.key("plus")
    app.until(lambda: app.range() != whole, "the zoom")
    return app.range()


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_changed_file_is_offered_and_keeps_the_view(app, write, is_replaced):
    zoomed = zoom_in(app)
    assert not app.showing("alert")
    path = write("new" if is_replaced else "phases.paje", three_phases(3, first_state="solve"))
    path.rename(path.with_name("phases.paje"))
    app.find("alert", OFFER)
    assert app.showing("label", "4 containers.*")
    app.click("push button", "Reload")
    app.find("label", "6 containers.*")
    app.find("table cell", "solve")
    assert app.range() == zoomed and not app.showing("alert")
    app.key("ctrl+0")
    app.wait_range(0, 10)


def test_a_failed_reload_keeps_the_trace(app, write):
    write("phases.paje", "no trace")
    app.key("F5")
    app.find("alert", ".*phases.paje.*")
    zoom_in(app)


def test_the_time_unit_keeps_the_view_and_survives_a_reload(app, write):
    start, end = zoom_in(app)
    app.click("toggle button", "Times read as seconds")
    app.choose_from_open_menu("Milliseconds")
    app.find("toggle button", "Times read as milliseconds")
    app.wait_range(start / 1000, end / 1000, within=1e-5)
    write("phases.paje", three_phases(3))
    app.key("ctrl+r")
    app.find("label", "6 containers.*")
    app.wait_range(start / 1000, end / 1000, within=1e-5)


def test_event_types_survive_a_reload(launch, home):
    def write_run(n_threads):
        (home / "run.prv").write_text(
            f"#Paraver (01/01/2020 at 00:00):100_ns:0:1:1({n_threads}:0)\n" + "".join(
                f"2:0:1:1:{thread + 1}:{time}:1000:{value}\n"
                for time, value in ((0, 1), (100, 0)) for thread in range(n_threads)))

    (home / "run.pcf").write_text("EVENT_TYPE\n0 1000 Phase\nVALUES\n1 setup\n")
    write_run(2)
    app = launch("--event-type", "1000=level", "run.prv")
    app.find("label", "2 containers.*")
    write_run(3)
    app.key("ctrl+r")
    app.find("label", "3 containers.*")
    app.range()
    assert not app.showing("table cell", "setup")
    launch("run.prv").find("table cell", "setup")
