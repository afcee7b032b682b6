"""Traces of each format, and of several files, by drop, by name and in the dialog."""
import os
import subprocess

import pytest

FILES = {"paje": "run.paje", "otf2": "scorep-ring/traces.otf2", "paraver": "run.prv"}
OTF2_PARTS = ["scorep-ring/traces", "scorep-ring/traces.def", "scorep-ring/traces.otf2"]
PARAVER_PARTS = ["run.pcf", "run.prv", "run.row"]


@pytest.fixture
def runs(home):
    for name, file in FILES.items():
        subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000",
                        "--format", name, "-o", home / file], check=True)
    return home


def assert_shows_only(app, *titles):
    app.find("frame", titles[0])
    app.find("table cell", "stencil")
    app.until(lambda: not app.loaders(), "all to load")
    tabs = list(titles) if len(titles) > 1 else []
    app.until(lambda: [tab.name for tab in app.showing("page tab", ".+")] == tabs, "the tabs")
    assert len(app.showing("frame")) == 1
    assert not app.showing("alert") and not app.showing("label", ".*problem.*")


@pytest.mark.parametrize("dropped, title", [
    (["run.paje"], "run.paje"), (["run.row"], "run.prv"), (PARAVER_PARTS, "run.prv"),
    (["scorep-ring"], "scorep-ring"), (OTF2_PARTS[:1], "scorep-ring"), (OTF2_PARTS, "scorep-ring")])
def test_a_drop_opens_one_trace(launch, desktop, runs, dropped, title):
    app = launch()
    app.find("label", "Drop a Trace Here")
    desktop.drop([runs / name for name in dropped], 500, 300)
    assert_shows_only(app, title)


def test_named_parts_give_a_tab_for_each_trace(launch, runs):
    app = launch(*PARAVER_PARTS, "./run.prv", "scorep-ring", *OTF2_PARTS, "run.paje")
    assert_shows_only(app, "run.prv", "scorep-ring", "run.paje")


def test_a_trace_is_recent_once_whichever_part_opened_it(launch, runs):
    for part, title in (("run.pcf", "run.prv"), ("run.prv", "run.prv"),
                        ("scorep-ring", "scorep-ring"), (OTF2_PARTS[1], "scorep-ring")):
        app = launch(part)
        assert_shows_only(app, title)
        app.quit()
    app = launch()
    app.find("list item", "run.prv")
    assert sorted(row.name for row in app.showing("list item")) == ["run.prv", "scorep-ring"]
    app.click("list item", "scorep-ring")
    assert_shows_only(app, "scorep-ring")


def test_the_dialog_lists_one_file_of_each_trace(launch, runs):
    for part in OTF2_PARTS:
        (runs / part).rename(runs / os.path.basename(part))
    app = launch()
    app.key("ctrl+o")
    wanted = {"run.paje", "run.prv", "traces.otf2"}
    app.until(lambda: wanted <= set(app.files_in_chooser()), "the traces to be listed")
    assert not {"run.pcf", "run.row", "traces.def"} & set(app.files_in_chooser())
    app.type_in_chooser("Open Trace", runs / "run.prv")
    assert_shows_only(app, "run.prv")


def test_a_refused_plugin_is_named_when_a_trace_does_not_open(launch, write):
    plugin = write("readers/spans.so", "no module")
    app = launch(write("run.spans", "#spans\n"), LOOMVIEW_READER_PATH=str(plugin.parent))
    app.find("alert", ".*run.spans.*known format.*spans.so.*is not used.*")
    assert "spans.so" in app.log.read_text()
    app.log.write_text("")
