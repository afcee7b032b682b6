"""An installed tree finds its own library and plugins, wherever it lies."""
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import CLI, output, run, table

BUILD = Path(CLI).parents[2]
# meson test points the loader at the build folder, which would hide a wrong search path.
ALONE = {"LD_LIBRARY_PATH": "", "LOOMVIEW_READER_PATH": ""}


@pytest.mark.parametrize("root", ["opt", "home/a user/local"])
def test_an_installed_tree_works_and_can_be_moved(small, tmp_path, root):
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir",
                    tmp_path / root], check=True)
    [program] = (tmp_path / root).glob("**/bin/loomview-cli")
    assert table("info", small, program=program, env=ALONE) == table("info", small)

    moved = program.parents[1].rename(tmp_path / "moved")
    link = tmp_path / "link"
    link.symlink_to(moved / "bin/loomview-cli")
    assert table("profile", small, program=link, env=ALONE) == table("profile", small)

    output("render", small, "-o", tmp_path / "small.png", program=link, env=ALONE)
    assert (tmp_path / "small.png").read_bytes().startswith(b"\x89PNG")

    [plugins] = moved.glob("lib*/**/loomview/readers")
    shutil.rmtree(plugins)
    assert run("info", small, program=link, env=ALONE).returncode == 1
