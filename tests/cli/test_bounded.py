"""Commands under a cap on private memory give what they give without one."""
import os
import resource
import subprocess

import pytest
from harness import output, paje, run, write

CAP = 24 << 20
# Thread stacks count as private memory.
STACK = 1 << 20
COMMANDS = ["profile", "calltree", "activity", "messages", "histogram", "treemap", "overview",
            "efficiency", "waits", "causes", "critical-path", "findings", "clocks",
            "whatif --balance=useful", "whatif --ideal-network"]


def generate(folder, name, trace_format, records=1e6):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", f"--records={records}",
                    "--slow-rank=3", f"--format={trace_format}", "-o", folder / name], check=True)
    return next(folder.rglob("*" + os.path.splitext(name)[1]))


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("bounded"), "run.paje", "paje")


def capped(cache, *arguments, largest_file=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_STACK, (STACK, STACK))
        if largest_file:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    if run("--version", preexec_fn=limit).returncode != 0:
        pytest.skip("a sanitizer needs more memory than the cap")
    return run(*arguments, preexec_fn=limit,
               env={"XDG_CACHE_HOME": str(cache), "LOOMVIEW_THREADS": "2"})


@pytest.mark.parametrize("command", COMMANDS)
def test_a_cap_changes_no_result(trace, tmp_path, command):
    name, *options = command.split()
    result = capped(tmp_path, name, trace, *options, "--format=csv")
    assert result.returncode == 0, result.stderr
    assert result.stdout == output(name, trace, *options, "--format=csv")
    assert not list(tmp_path.rglob("*scratch*"))


@pytest.mark.parametrize("name, trace_format", [("run.prv", "paraver"), ("run.otf2", "otf2")])
def test_the_other_formats_load_under_a_cap(tmp_path, name, trace_format):
    trace = generate(tmp_path, name, trace_format)
    result = capped(tmp_path / "cache", "causes", trace, "--format=csv")
    assert result.returncode == 0, result.stderr
    assert result.stdout == output("causes", trace, "--format=csv")


def test_clocks_are_corrected_under_a_cap(tmp_path):
    trace = write(tmp_path / "skewed.paje", paje("".join(
        f"PushState {t + 5} S a MPI_Send\nStartLink {t + 5} L 0 m a k\nPopState {t + 6} S a\n"
        f"PushState {t + 1} S b MPI_Recv\nEndLink {t + 3} L 0 m b k\nPopState {t + 3} S b\n"
        for t in range(0, 1_000_000, 10))))
    result = capped(tmp_path / "cache", "causes", trace, "--format=csv")
    assert result.returncode == 0 and "are corrected" in result.stderr
    assert result.stdout == output("causes", trace, "--format=csv")


def test_no_room_on_the_disk_is_an_error(trace, tmp_path):
    result = capped(tmp_path, "causes", trace, largest_file=4096)
    assert result.returncode == 1
    assert "no room" in result.stderr and str(tmp_path) in result.stderr
