"""Locales that the machine need not have, built where a test can point to them."""
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

# Each has a decimal comma.
LOCALES = {"de": "de_DE", "es": "es_ES", "fr": "fr_FR", "pt_BR": "pt_BR"}
BUILD = Path(os.environ["LOOMVIEW_CLI"]).parents[2]
UNINSTALLED = {"LOOMVIEW_LOCALEDIR": str(BUILD / "po")}
FOLDER = tempfile.TemporaryDirectory(prefix="loomview-locales-")


@functools.cache
def speaking(language):
    """The environment of a user of that language."""
    name = LOCALES[language] + ".UTF-8"
    if not shutil.which("localedef") or subprocess.run(
            ["localedef", "-i", LOCALES[language], "-f", "UTF-8", Path(FOLDER.name) / name],
            capture_output=True).returncode != 0:
        pytest.skip(f"the locale {name} cannot be built")
    return {"LOCPATH": FOLDER.name, "LC_ALL": name, "LANGUAGE": language}
