"""What lasts from one run to the next, on the keyfile backend in a private home."""
import os
import subprocess
from pathlib import Path

import pytest

from desktop import xdotool
from traces import RED


@pytest.fixture
def start(launch, write):
    def start_with_settings():
        app = launch(write("phases.paje"), GSETTINGS_BACKEND="keyfile")
        app.wait_range(0, 10)
        return app

    return start_with_settings


def size(app):
    return tuple(app.find("frame").queryComponent().getSize())


def is_dark(app):
    return sum(app.pixels()[0].to_bytes(3)) < 3 * 0x80


def test_size_and_side_pane(start):
    app = start()
    xdotool("getwindowfocus", "windowsize", 1000, 560)
    app.until(lambda: size(app) == (1000, 560), "the new size")
    app.key("F9")
    app.wait_gone("radio button", "Legend")
    app.quit()
    app = start()
    assert size(app) == (1000, 560) and not app.showing("radio button", "Legend")


def test_preferences(start):
    app = start()
    assert not is_dark(app) and RED in app.pixels()
    app.key("ctrl+comma")
    app.find("dialog", "Preferences")
    app.focus("Preferences")
    app.key("alt+d", "alt+p", "Escape")
    app.wait_gone("dialog")
    app.until(lambda: is_dark(app), "a dark background")
    app.quit()
    app = start()
    assert is_dark(app) and RED not in app.pixels()


def test_a_moved_installation_finds_its_schema(launch, write, tmp_path, monkeypatch):
    build = Path(os.environ["LOOMVIEW_GUI"]).parents[2]
    subprocess.run(["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir",
                    tmp_path / "installed"], check=True)
    [program] = tmp_path.glob("installed/**/bin/loomview")
    monkeypatch.setenv("LOOMVIEW_GUI",
                       str(program.parents[1].rename(tmp_path / "moved") / "bin/loomview"))
    launch(write("phases.paje"), LD_LIBRARY_PATH="").wait_range(0, 10)
