"""Files that shrink, change or vanish while the program uses them."""
import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from harness import CLI, generate, output

NAMES = {"paje": "run.paje", "paraver": "run.prv", "otf2": "run.otf2"}


def shrink(path):
    os.truncate(path, path.stat().st_size // 100)


def overwrite(path):
    with open(path, "r+b") as file:
        file.write(b"\xff" * path.stat().st_size)


def start(*arguments):
    return subprocess.Popen([CLI, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            bufsize=0, env={**os.environ, "LC_ALL": "C.UTF-8"})


def dump_during(damage, index, *arguments):
    """The full pipe holds the program up, with most of the trace still to be read."""
    with start("dump", *arguments) as process:
        first = process.stdout.read(1)
        damage(index)
        rest, said = process.communicate(timeout=120)
    return process.returncode, (first + rest).decode(errors="replace"), said.decode()


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("trace"), "--records=5e5")[0]


@pytest.fixture(scope="module")
def rows(trace):
    return sorted(output("dump", trace).splitlines())


@pytest.mark.parametrize("damage, is_new", [(shrink, True), (shrink, False), (overwrite, False),
                                            (os.unlink, False)])
def test_an_index_in_use_keeps_its_content(trace, rows, tmp_path, damage, is_new):
    index = tmp_path / "run.index"
    if not is_new:
        output("index", trace, "--index", index)
    status, text, said = dump_during(damage, index, trace, "--index", index)
    assert (status, said) == (0, "")
    assert sorted(text.splitlines()) == rows


def test_an_index_that_cannot_be_kept_is_named(trace, tmp_path):
    index = tmp_path / "run.index"
    output("index", trace, "--index", index)
    with open(index, "r+b"):  # a writer forbids the lease
        status, _, said = dump_during(shrink, index, trace, "--index", index)
    assert status == 1
    assert said == f"loomview-cli: The index “{index}” was changed while it was in use.\n"


def has_read(process, n_bytes):
    with contextlib.suppress(OSError):
        return int(Path(f"/proc/{process.pid}/io").read_text().split()[1]) > n_bytes


@pytest.mark.parametrize("damage", [shrink, os.unlink])
@pytest.mark.parametrize("kind", NAMES)
def test_a_trace_that_goes_while_it_is_read(tmp_path, kind, damage):
    trace, _ = generate(tmp_path, f"--format={kind}", "--records=5e5", "--ranks=4",
                        name=NAMES[kind])
    files = list(tmp_path.glob("run/*.evt")) or [trace]
    with start("info", trace) as process:
        while process.poll() is None and not has_read(process, 1_000_000):
            time.sleep(0.0005)
        for path in files:
            damage(path)
        _, said = process.communicate(timeout=120)
    assert process.returncode in (0, 1), said
    assert process.returncode == 0 or (said.count(b"\n") == 1 and b"run." in said)
    shutil.rmtree(tmp_path)
