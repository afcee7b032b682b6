"""The installed Flatpak; scripts/test-flatpak runs these."""
import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from conftest import home  # noqa: F401
from desktop import PATIENCE, Desktop, home_environment, xdotool
from test_export import MAGIC, open_dialog
from test_formats import FILES, assert_shows_only, runs  # noqa: F401
from test_saved_views import zoom_in

each_format = pytest.mark.parametrize("file", FILES.values())
pytestmark = pytest.mark.usefixtures("runs", "desktop")


@pytest.fixture(scope="session")
def desktop():
    """The document portal's paths hold in the sandbox only from the standard folder."""
    with contextlib.closing(Desktop(Path(f"/run/user/{os.getuid()}"))) as running:
        subprocess.run(["dbus-update-activation-environment", "XDG_CURRENT_DESKTOP=GNOME"],
                       check=True)
        yield running


@pytest.fixture
def launch(desktop, home):
    from sandbox import Sandboxed  # AT-SPI connects on import, which needs the desktop

    with contextlib.ExitStack() as started:
        def start(*paths):
            xdotool("mousemove", 1279, 0)
            app = Sandboxed(desktop, home, paths)
            started.callback(app.quit)
            app.connect()
            app.focus(app.find("frame").name)
            return app

        yield start


@pytest.fixture
def copy_to(home):
    with contextlib.ExitStack() as folders:
        yield lambda parent: shutil.copytree(
            home, Path(folders.enter_context(tempfile.TemporaryDirectory(dir=parent)), "runs"))


@pytest.fixture
def inside(home):
    """Runs a program in the sandbox."""
    from sandbox import APP_ID

    return lambda program, *arguments: subprocess.run(
        ["flatpak", "run", f"--command={program}", APP_ID, *arguments], capture_output=True,
        text=True, env={**os.environ, **home_environment(home)})


def choose_in_portal(app, path):
    from sandbox import Portal

    Portal(app).choose(path)


def assert_is_whole(app, file):
    """The name "stencil" is in the .pcf or the .def, and a missing part would be a problem."""
    assert_shows_only(app, Path(file).parts[0])
    start, end = app.range()
    assert start < end


@each_format
def test_the_launcher(launch, home, file):
    assert_is_whole(launch(home / file), file)


@each_format
def test_a_drop(launch, desktop, home, file):
    app = launch()
    app.find("label", "Drop a Trace Here")
    desktop.drop([home / file], 500, 300)
    assert_is_whole(app, file)


@each_format
def test_the_dialog(launch, home, file):
    app = launch()
    app.key("ctrl+o")
    app.type_in_chooser("Open Trace", home / file)
    assert_is_whole(app, file)


def test_a_second_launch_gives_a_tab(launch, home):
    from sandbox import launcher_command

    app = launch(home / "run.paje")
    subprocess.run(launcher_command([home / "run.prv"]), check=True, timeout=PATIENCE,
                   env={**os.environ, **home_environment(home)})
    app.find("frame", "run.prv")
    app.find("page tab", "run.paje")


def test_a_trace_in_tmp(launch, copy_to):
    assert_is_whole(launch(copy_to("/tmp") / "run.prv"), "run.prv")


def test_the_sample(launch):
    app = launch()
    app.click("push button", "Open the Sample")
    app.find("table cell", "P?MPI_.*")


@pytest.mark.parametrize("file", [FILES["otf2"], FILES["paraver"]])
def test_a_lone_file_gets_its_folder(launch, copy_to, file):
    path = copy_to("/var/tmp") / file
    app = launch(path)
    app.find("label", f"The sandbox hides the files beside “{path.name}”.*")
    [dialog] = app.showing("alert", "Question")
    next(button for button in app.showing("push button", "Open Folder…")
         if button.parent.parent.parent.parent == dialog).queryAction().doAction(0)
    choose_in_portal(app, path.parent)
    assert_is_whole(app, file)


def test_a_lone_file_that_is_all_of_its_trace(launch, copy_to):
    assert_is_whole(launch(copy_to("/var/tmp") / "run.paje"), "run.paje")


def test_a_drop_from_a_hidden_folder_is_reported(launch, desktop, copy_to):
    app = launch()
    app.find("label", "Drop a Trace Here")
    desktop.drop([copy_to("/var/tmp") / "run.prv"], 500, 300)
    app.find("alert", ".*run.prv.*cannot be read.*")


@pytest.mark.parametrize("ending", MAGIC)
def test_exporting_through_the_portal(launch, home, ending):
    (home / "paper").mkdir()
    figure = home / f"paper/figure.{ending}"
    app = launch(home / "run.prv")
    assert_is_whole(app, "run.prv")
    open_dialog(app)
    app.key("alt+e")
    choose_in_portal(app, figure)
    app.find("alert", f"Exported “{figure.name}”")
    assert list(figure.parent.iterdir()) == [figure]
    assert figure.read_bytes().startswith(MAGIC[ending])


def test_a_view_saved_through_the_portal_finds_its_trace(launch, home):
    app = launch(home / "run.prv")
    zoomed = zoom_in(app)
    app.key("ctrl+s")
    choose_in_portal(app, home / "mine.loomview")
    app.find("alert", "Saved “mine.loomview”")
    app.quit()
    launch(home / "mine.loomview").wait_range(*zoomed, within=1e-4)


@each_format
def test_the_command_line(inside, home, file):
    done = inside("loomview-cli", "profile", home / file)
    assert done.stderr == "" and "stencil" in done.stdout


def test_a_renamed_anchor_finds_room_for_its_links(inside, home):
    anchor = (home / FILES["otf2"]).rename(home / "scorep-ring/renamed.otf2")
    assert "stencil" in inside("loomview-cli", "profile", anchor).stdout


def test_the_bundle_holds_the_translations(inside):
    english = inside("loomview-cli", "--help").stdout
    assert inside("env", "LANGUAGE=fr", "loomview-cli", "--help").stdout not in ("", english)


def test_files_are_read_only(inside, home):
    done = inside("loomview-cli", "render", home / "run.paje", "-o", home / "figure.png")
    assert "Read-only file system" in done.stderr
    assert not (home / "figure.png").exists()


def test_there_is_no_network(inside):
    devices = inside("cat", "/proc/net/dev").stdout.splitlines()[2:]
    assert [line.split(":")[0].strip() for line in devices] == ["lo"]
