"""The command line under LOOMVIEW_PREFIX, with no display."""
import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from conftest import home  # noqa: F401
from test_formats import FILES, runs  # noqa: F401


def cli(*arguments):
    done = subprocess.run([Path(os.environ["LOOMVIEW_PREFIX"], "bin/loomview-cli"), *arguments],
                          env={"LC_ALL": "C.UTF-8"}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.usefixtures("runs")
@pytest.mark.parametrize("file", FILES.values())
def test_a_trace_is_summed_and_drawn(home, file):
    assert "stencil" in cli("profile", home / file)
    cli("render", home / file, "-o", home / "figure.png")
    assert len(set(Image.open(home / "figure.png").getdata())) > 10
