"""Whatever the damage, an archive loads or is refused in one line, soon and in little memory.

LOOMVIEW_MUTATIONS=10000 tries more seeds."""
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from archives import complaints
from harness import CLI, assert_refused, generate, run
from mutations import mutate, write_original

N_SEEDS = int(os.environ.get("LOOMVIEW_MUTATIONS", 120))
MOST_SECONDS = 5
MOST_KIB = 500_000


@pytest.fixture(scope="module", params=["written", "generated"])
def original(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    if request.param == "written":
        return write_original(folder / "archive")
    generate(folder, "--format=otf2", "--shape=pipeline", "--ranks=3", "--records=300",
             "--counters=2", name="run.otf2")
    return folder


@pytest.fixture
def folder(tmp_path):
    return write_original(tmp_path / "archive")


@pytest.fixture(autouse=True)
def overlook_leaks_of_libotf2(tmp_path, monkeypatch):
    """It drops what it has allocated for a record that proves damaged."""
    rules = tmp_path / "leaks.supp"
    rules.write_text("leak:libotf2\nleak:libopen-trace-format2\n")
    monkeypatch.setenv("LSAN_OPTIONS", f"suppressions='{rules}':print_suppressions=0")


def run_briefly(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))

    result = run(*arguments, preexec_fn=limit)
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < MOST_KIB
    return result


def test_seeded_damage(original, tmp_path):
    statuses = set()
    for seed in range(N_SEEDS):
        folder = tmp_path / f"seed-{seed}"
        result = run_briefly("info" if seed % 3 else "findings", mutate(original, folder, seed))
        statuses.add(result.returncode)
        if result.returncode != 0:
            assert_refused(result, 1, folder)
        shutil.rmtree(folder)
    assert statuses == {0, 1}


def test_an_anchor_that_announces_billions_of_properties(folder):
    anchor = folder / "run.otf2"
    content = anchor.read_bytes()
    anchor.write_bytes(content.replace(b"\1\0\0\0LOOMVIEW", b"\xff\xff\xff\x7fLOOMVIEW"))
    assert_refused(run_briefly("info", anchor), 1, anchor, "damaged")


@pytest.mark.parametrize("n_entries", [2**24, 2**60, 2**61])
def test_a_mapping_table_that_announces_too_many_entries(folder, n_entries):
    path = folder / "run/0.def"
    path.write_bytes(path.read_bytes().replace(
        b"\5\x0d\3\1\5", b"\5\x14\3\x08" + n_entries.to_bytes(8, "little")))
    assert complaints(folder)["damaged_local_definitions"] == "run/0.def"


def is_stopped_in_events(process):
    process.send_signal(signal.SIGSTOP)
    assert os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED).si_code == os.CLD_STOPPED
    return any(os.readlink(fd).endswith(".evt") for fd in Path(f"/proc/{process.pid}/fd").iterdir())


@pytest.mark.parametrize("crash", [signal.SIGABRT, signal.SIGSEGV])
def test_a_crash_within_libotf2_names_the_archive(folder, tmp_path, crash):
    """No damage is known that makes it crash every time, so the signal is sent."""
    anchor, _ = generate(tmp_path, "--format=otf2", "--records=2e6", name="long.otf2")
    with subprocess.Popen([CLI, "compare", anchor, folder], stderr=subprocess.PIPE, text=True,
                          env={**os.environ, "LC_ALL": "C.UTF-8", "LOOMVIEW_THREADS": "1"}) as cli:
        while not is_stopped_in_events(cli):
            cli.send_signal(signal.SIGCONT)
            time.sleep(0.001)
        cli.send_signal(crash)
        cli.send_signal(signal.SIGCONT)
        said = cli.stderr.read()
    assert cli.returncode == 1
    assert said == (f"loomview-cli: The reader crashed on the archive “{anchor}”, "
                    "which is probably damaged.\n")
