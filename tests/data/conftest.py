import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def share(tmp_path_factory):
    """The share folder of an installed tree."""
    root = tmp_path_factory.mktemp("installed")
    subprocess.run(["meson", "install", "-C", Path(os.environ["LOOMVIEW_CLI"]).parents[2],
                    "--no-rebuild", "--quiet", "--destdir", root], check=True)
    [completions] = root.glob("**/bash-completion")
    return completions.parent
