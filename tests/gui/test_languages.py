"""The window in a language with a decimal comma."""
import os
import re
import subprocess

import pytest
from locales import UNINSTALLED, speaking

from desktop import xdotool
from traces import three_phases

FILES = {"paje": "run.paje", "otf2": "run/traces.otf2", "paraver": "run.prv"}


def shares(app):
    def listed():
        return [cell.name for cell in app.showing("table cell", ".*%")]
    app.find("table cell", "stencil")
    return app.until(listed, "the legend's shares")


@pytest.mark.parametrize("name", FILES)
def test_a_trace_reads_the_same(launch, home, name):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000",
                    "--format", name, "-o", home / FILES[name]], check=True)
    app = launch(FILES[name])
    app.range()
    expected = [share.replace(".", ",") for share in shares(app)]
    extent = app.timeline().description.replace(".", ",").replace(" to ", " bis ")
    app.quit()

    app = launch(FILES[name], **speaking("de"), **UNINSTALLED)
    app.until(lambda: shares(app) == expected, f"the shares {expected}")
    app.until(lambda: app.find("drawing area", "Zeitleiste").description == extent, extent)


def test_problems_and_typed_times_are_in_the_language(launch, write):
    trace = write("faulty.paje", three_phases() + "6 9.5 S nobody c\n")
    app = launch(trace, **speaking("fr"), **UNINSTALLED)
    timeline = app.find("drawing area", "Chronogramme")
    app.until(lambda: timeline.description, "a picture")
    app.key("ctrl+g")
    app.find("text", "Instant ou intervalle")
    xdotool("type", "1,5..2,5s")
    app.key("Return")
    app.until(lambda: re.match(r"1,50*\ss à 2,50*\ss", timeline.description), "the typed range")
    app.click("toggle button", "Détails")
    app.find("label", ".*n’a jamais été créé.*")
