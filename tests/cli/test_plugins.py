"""The example of docs/writing-a-reader.md, and faulty versions of it, on an installed tree."""
import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import CLI, problems, run, table, write

PAGE = (Path(__file__).parents[2] / "docs/writing-a-reader.md").read_text()
BLOCKS = dict(re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.M | re.S))


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    """The environment of someone who has installed Loomview and then moved it."""
    root = tmp_path_factory.mktemp("kit")
    subprocess.run(["meson", "install", "-C", Path(CLI).parents[2], "--no-rebuild", "--quiet",
                    "--destdir", root / "staged"], check=True)
    [program] = root.glob("staged/**/bin/loomview-cli")
    prefix = program.parents[1].rename(root / "moved")
    [description] = prefix.glob("**/loomview.pc")
    return {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}", "LD_LIBRARY_PATH": "",
            "PKG_CONFIG_PATH": str(description.parent)}


def follow_page(kit, folder, *edits):
    source = BLOCKS["c"]
    for old, new in zip(edits[::2], edits[1::2]):
        assert source.count(old) == 1
        source = source.replace(old, new)
    write(folder / "spans.c", source)
    write(folder / "run.spans", BLOCKS["text"])
    return subprocess.run(["sh", "-ec", BLOCKS["sh"]], cwd=folder, env=kit, capture_output=True,
                          encoding="utf-8")


@pytest.fixture(scope="module")
def example(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    return folder, follow_page(kit, folder)


def test_the_page_gives_what_it_shows(example):
    result = example[1]
    assert (result.returncode, result.stderr, result.stdout) == (0, "", BLOCKS["csv"])


def test_the_example_reads_compressed_and_damaged_files(example, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOMVIEW_READER_PATH", str(example[0] / "readers"))
    trace = write(tmp_path / "run.gz", gzip.compress((BLOCKS["text"] + "a,2,1,b\n").encode()))
    assert table("info", trace)["states"] == 3
    assert [(p["kind"], p["first"][-8:]) for p in problems(trace)] == [("bad_line", "run.gz:5")]


def test_a_reader_in_the_installed_folder_is_found(kit, example):
    folder = subprocess.check_output(["pkg-config", "--variable=readerdir", "loomview"], env=kit,
                                     text=True).strip()
    installed = shutil.copy(example[0] / "readers/spans.so", folder)
    try:
        info = table("info", example[0] / "run.spans", program="loomview-cli", env=kit)
    finally:
        os.unlink(installed)
    assert info["format"] == "spans"


def test_each_installed_header_compiles_alone(kit):
    headers = list(Path(kit["PATH"].split(":")[0]).parent.glob("include/loomview/*/*.h"))
    assert {"reader.h", "builder.h", "scanner.h"} <= {header.name for header in headers}
    subprocess.run(["sh", "-c", 'cc -fsyntax-only $(pkg-config --cflags loomview) "$@"', "sh",
                    *headers], env=kit, check=True)


@pytest.mark.parametrize("edits, reason", [
    (("= LV_READER_ABI_VERSION", "= 999"), "version 999"),
    (("LvReader lv_reader", "LvReader my_reader"), "no lv_reader"),
    ((".title = \"Spans\",", ""), "incomplete"),
    (("lv_scan_text(", "lv_scan_later(", "enum {", "bool lv_scan_later(const LvLoad *, ...);enum {"
      ), "lv_scan_later"),
    (None, "spans.so")])
def test_a_refused_plugin_is_named_and_the_others_work(kit, example, small, tmp_path, edits,
                                                       reason):
    follow_page(kit, tmp_path, *edits or ())
    if edits is None:
        write(tmp_path / "readers/spans.so", "no module")
    env = {"LOOMVIEW_READER_PATH": str(tmp_path / "readers")}
    result = run("info", tmp_path / "run.spans", env=env)
    notice, error = result.stderr.splitlines()
    assert result.returncode == 1
    assert str(tmp_path / "readers/spans.so") in notice and reason in notice
    assert "known format" in error and notice in error

    assert table("info", small, env=env)["format"] == "paje"
    env["LOOMVIEW_READER_PATH"] += f":{example[0]}/readers"
    assert table("info", tmp_path / "run.spans", env=env)["format"] == "spans"


@pytest.mark.parametrize("search_path", ["", ":", "/nowhere:"])
def test_a_plugin_beside_a_trace_or_in_the_working_folder_is_not_loaded(kit, tmp_path,
                                                                        search_path):
    mark = tmp_path / "loaded"
    assert follow_page(kit, tmp_path, "enum {", f"""__attribute__((constructor)) void mark(void) {{
        g_file_set_contents("{mark}", "", 0, NULL); }} enum {{""").returncode == 0
    mark.unlink()
    shutil.copy(tmp_path / "readers/spans.so", tmp_path)
    for trace in ("run.spans", tmp_path):
        result = run("info", trace, cwd=tmp_path, env={"LOOMVIEW_READER_PATH": search_path})
        assert result.returncode == 1
    assert not mark.exists()


LINK = "LvLinkHalf half = {%s = 77}; lv_writer_%s(session.writer, &half); return lv_scan_text("


@pytest.mark.parametrize("old, new, culprit", [
    ("session->builder, LV_ROOT,", "session->builder, 77,", "lv_builder_add_container: parent"),
    ("LV_ROOT, session->worker_type", "LV_ROOT, 77", "lv_builder_add_container: type"),
    ("writer, container,", "writer, container * 0 + 77,", "lv_writer_track: container"),
    ("container, session->state_type", "container, 77", "lv_writer_track: type"),
    (".name = name,", ".name = 77,", "lv_builder_text: string"),
    (".type = session->state_type", ".type = 77", "LvValue.type"),
    (".parent = parent", ".parent = 77", "LvType.parent"),
    ("get_value(session, span->state)", "get_value(session, span->state) * 0 + 77", "value"),
    ("return lv_scan_text(", LINK % (".end.container", "defer_link_half"), "LvLink: container"),
    ("return lv_scan_text(", LINK % (".is_send = 1, .value", "defer_link_half"), "LvLink.value"),
    ("return lv_scan_text(", "lv_writer_link(session.writer, 0, &(LvLink){.send.container = 77});"
     "return lv_scan_text(", "LvLink: container"),
])
def test_an_id_that_was_never_defined_fails_the_load(kit, tmp_path, old, new, culprit):
    result = follow_page(kit, tmp_path, old, new)
    assert result.returncode == 1, result.stderr
    assert "Spans reader" in result.stderr and f"{culprit} is 77" in result.stderr
