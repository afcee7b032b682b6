"""The window under LOOMVIEW_PREFIX."""
import os
from pathlib import Path

import pytest

from conftest import desktop, home, launch  # noqa: F401
from test_formats import FILES, assert_shows_only, runs  # noqa: F401


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("LOOMVIEW_GUI", os.environ["LOOMVIEW_PREFIX"] + "/bin/loomview")
    monkeypatch.setenv("LOOMVIEW_FAULTY_READER_FOLDER", "")


@pytest.mark.usefixtures("runs")
@pytest.mark.parametrize("file", FILES.values())
def test_a_trace_opens(launch, file):
    app = launch(file)
    assert_shows_only(app, Path(file).parts[0])
    start, end = app.range()
    assert start < end


def test_the_sample_opens(launch):
    launch("--sample").find("table cell", "P?MPI_.*")
