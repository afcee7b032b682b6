"""What an installed Loomview tells the desktop."""
import os
import re
import shutil
import subprocess

import gi
import pytest

gi.require_version("GdkPixbuf", "2.0")
from gi.repository import GdkPixbuf  # noqa: E402

APP_ID = "org.loomview.Loomview"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_the_desktop_file_is_valid(share):
    result = run("desktop-file-validate", share / f"applications/{APP_ID}.desktop")
    assert (result.returncode, result.stdout) == (0, "")


def test_the_metainfo_lacks_only_a_home_page(share):
    report = run("appstreamcli", "validate", "--no-net", "--no-color",
                 share / f"metainfo/{APP_ID}.metainfo.xml", env={**os.environ, "LC_ALL": "C"})
    assert "Validation " in report.stdout
    assert set(re.findall(r"(?m)^[EW]: \S+ (\S+)", report.stdout)) <= {"url-homepage-missing"}


@pytest.mark.parametrize("name, side", [(f"scalable/apps/{APP_ID}", 128),
                                        (f"symbolic/apps/{APP_ID}-symbolic", 16)])
def test_the_icons_load(share, name, side):
    icon = GdkPixbuf.Pixbuf.new_from_file(str(share / f"icons/hicolor/{name}.svg"))
    assert (icon.get_width(), icon.get_height()) == (side, side)
    assert any(icon.get_pixels())


@pytest.fixture(scope="module")
def type_of(share):
    subprocess.run(["update-mime-database", share / "mime"], check=True, capture_output=True)
    offered = re.search(r"MimeType=(.*)", (share / f"applications/{APP_ID}.desktop").read_text())
    assert set(offered[1].split(";")[:-1]) == set((share / "mime/types").read_text().split())
    return lambda path: run("gio", "info", "-a", "standard::content-type", path, env={
        **os.environ, "XDG_DATA_HOME": str(share), "GIO_USE_VFS": "local"}).stdout.split()[-1]


def generate(folder, ending):
    path = folder / f"run.{ending}"
    if ending == "pjdump":
        path.write_text(run(os.environ["LOOMVIEW_CLI"], "dump", generate(folder, "paje")).stdout)
    else:
        program, name = os.environ["LOOMVIEW_GENERATE"], {"prv": "paraver"}.get(ending, ending)
        if name == "otf2" and "  otf2\n" not in run(program, "--help").stdout:
            pytest.skip("built without OTF2")
        run(program, "--format", name, "-o", path, check=True)
    return path


TEXT_FORMATS = [("paje", "paje"), ("pjdump", "pjdump"), ("prv", "paraver")]


@pytest.mark.parametrize("ending, name", [*TEXT_FORMATS, ("otf2", "otf2")])
def test_traces_are_known_by_ending_and_by_content(type_of, tmp_path, ending, name):
    trace = generate(tmp_path, ending)
    assert type_of(trace) == f"application/x-{name}"
    assert type_of(shutil.copy(trace, tmp_path / "copy.trace")) == f"application/x-{name}"


@pytest.mark.parametrize("ending, name", TEXT_FORMATS)
@pytest.mark.parametrize("packer", ["gzip", "xz", "zstd", "bzip2"])
def test_compressed_traces_are_known(type_of, tmp_path, ending, name, packer):
    run(packer, "-1", generate(tmp_path, ending), check=True)
    [packed] = tmp_path.glob(f"run.{ending}.*")
    assert type_of(packed) == f"application/x-{packer}-{name}"


@pytest.mark.parametrize("name, text, expected", [
    ("strace.trace", 'execve("/bin/true", ["true"]) = 0\n', "text/plain"),
    ("run.loomview", '<?xml version="1.0"?>\n<loomview/>\n', "application/x-loomview"),
])
def test_other_files(type_of, tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert type_of(tmp_path / name) == expected
