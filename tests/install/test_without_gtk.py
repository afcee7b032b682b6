"""What -Dgui=false has put under LOOMVIEW_PREFIX."""
import os
import re
import subprocess
from pathlib import Path


def test_nothing_links_gtk():
    prefix = Path(os.environ["LOOMVIEW_PREFIX"])
    assert os.listdir(prefix / "bin") == ["loomview-cli"]
    linked = subprocess.check_output(
        ["ldd", prefix / "bin/loomview-cli", *prefix.rglob("*.so")], text=True)
    assert "libpangocairo" in linked
    assert not re.findall("libg[dt]k.*|.*not found", linked)
