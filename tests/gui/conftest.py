import contextlib
import tempfile
from pathlib import Path

import pytest

from desktop import Desktop, xdotool
from traces import three_phases


@pytest.fixture(scope="session")
def desktop():
    # Not pytest's own folder, whose path may be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="loomview-", ignore_cleanup_errors=True) as folder, \
            contextlib.closing(Desktop(Path(folder))) as running:
        yield running


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def launch(desktop, home):
    from driver import Loomview  # AT-SPI connects on import, which needs the desktop

    started = []
    with contextlib.ExitStack() as runs:
        def start(*arguments, **environment):
            xdotool("mousemove", 1279, 0)
            if any(other.process.poll() is None for other in started):
                arguments = ("--new-window", *arguments)
            app = Loomview(desktop, home, arguments, environment)
            started.append(app)
            runs.callback(app.quit)
            app.connect()
            return app

        yield start


@pytest.fixture
def write(tmp_path):
    def write_file(name, text=None):
        path = tmp_path / "traces" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(three_phases() if text is None else text)
        return path

    return write_file


@pytest.fixture
def app(launch, write):
    """A window that shows all of `three_phases`."""
    started = launch(write("phases.paje"))
    started.wait_range(0, 10)
    return started


@pytest.fixture
def tree(launch, write):
    """A window whose saved view has opened the call tree of a trace that is named like a table."""
    trace = write("phases.csv")
    saved = write("tree.loomview", """<loomview version="1"><trace relative="phases.csv"/>
        <time><range from="2" to="7"/></time><chart name="calltree" open="yes"/></loomview>""")
    app = launch(saved)
    app.wait_range(2, 7)
    app.find("table cell", "wait")
    return app, trace
