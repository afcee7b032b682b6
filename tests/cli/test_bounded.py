"""Commands under a cap on private memory give what they give without one."""
import os
import random
import resource
import subprocess

import pytest
from harness import CLI, output, paje, run, write
from sanitized import IS_SANITIZED, caps_memory

pytestmark = caps_memory

CAP = 24 << 20
# Short lines make the decoded chunks large. What these traces list would still not fit.
LOOSER_CAP = 32 << 20
# Thread stacks count as private memory.
STACK = 1 << 20
DUMP_HEAD = "Container, 0, 0, 0, 1, 1, 0\nContainer, 0, Rank, 0, 1, 1, a\n"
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


def capped(cache, *arguments, largest_file=None, cap=CAP):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
        resource.setrlimit(resource.RLIMIT_STACK, (STACK, STACK))
        if largest_file:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    return run(*arguments, preexec_fn=None if IS_SANITIZED else limit,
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


def shuffled(lines):
    lines = list(lines)
    random.Random(1).shuffle(lines)
    return lines


def assert_cap_changes_nothing(folder, *arguments):
    result = capped(folder / "cache", *arguments, cap=LOOSER_CAP)
    assert result.returncode == 0, result.stderr
    assert result.stdout == output(*arguments)
    return result.stdout


def test_a_track_out_of_order_is_sorted_under_a_cap(tmp_path):
    lines = [f"SetState {t} S a {'xy'[t % 3 == 0]}\n" for t in range(1_500_001)]
    trace = write(tmp_path / "shuffled.paje", paje("".join(shuffled(lines))))
    profile = assert_cap_changes_nothing(tmp_path, "profile", trace, "--format=csv")
    assert "x,useful,1000000,1000000.0" in profile and "y,useful,500001,500000.0" in profile


def test_intervals_out_of_order_are_sorted_under_a_cap(tmp_path):
    lines = [f"State, a, Call, {t}, {t + 3 - depth}, {3 - depth}, {depth}, {'xy'[depth]}\n"
             for t in range(0, 1_500_000, 5) for depth in (0, 1)]
    trace = write(tmp_path / "shuffled.csv", DUMP_HEAD + "".join(shuffled(lines)))
    in_order = write(tmp_path / "sorted.csv", DUMP_HEAD + "".join(lines))
    assert (assert_cap_changes_nothing(tmp_path, "calltree", trace, "--format=csv") ==
            output("calltree", in_order, "--format=csv"))


def test_the_variables_of_a_dump_load_under_a_cap(tmp_path):
    lines = [f"Variable, a, Load, {t}, {t + 1}, 1, {t % 7}\n" for t in range(600_000)]
    trace = write(tmp_path / "load.csv", DUMP_HEAD + "".join(shuffled(lines)))
    assert assert_cap_changes_nothing(tmp_path, "dump", trace).count("Variable") == len(lines)


def test_paraver_regions_out_of_order_load_under_a_cap(tmp_path):
    lines = [f"2:1:1:1:1:{t}:60000001:{t % 2}:60000018:{t % 2}\n" for t in range(1, 600_001)]
    head = "#Paraver (01/02/2024 at 10:30):600000_ns:1(1):1:1(1:1)\n"
    trace = write(tmp_path / "shuffled.prv", head + "".join(shuffled(lines)))
    in_order = write(tmp_path / "sorted.prv", head + "".join(lines))
    assert (assert_cap_changes_nothing(tmp_path, "profile", trace, "--format=csv") ==
            output("profile", in_order, "--format=csv"))


@pytest.mark.parametrize("command", ["io", "io --by=time", "efficiency"])
def test_the_calls_of_one_container_are_listed_under_a_cap(tmp_path, command):
    names = ["!$omp parallel", "solve"] if command == "efficiency" else ["H5Dwrite", "write"]
    trace = write(tmp_path / "calls.paje", paje("".join(
        f'PushState {t} S a "{names[0]}"\nPushState {t + 1} S a {names[1]}\n'
        f"PopState {t + 2} S a\nPopState {t + 3} S a\n" for t in range(0, 1_600_000, 4))))
    assert_cap_changes_nothing(tmp_path, *command.split(), trace, "--format=csv")


@pytest.mark.parametrize("megabytes", [8, 34, 40, 48, 200])
def test_a_disk_that_fills_gives_the_result_or_the_reason(trace, tmp_path, megabytes):
    script = f'mount -t tmpfs -o size={megabytes}m none "$XDG_CACHE_HOME" && exec "$@"'
    on_small_disk = ["-rm", "sh", "-c", script, "sh"]
    env = {"XDG_CACHE_HOME": str(tmp_path), "LOOMVIEW_THREADS": "2"}
    limited = [*on_small_disk, "prlimit", f"--data={CAP}", f"--stack={STACK}", CLI]
    if run(*limited, "--version", program="unshare", env=env).returncode != 0:
        pytest.skip("needs a file system of its own")
    result = run(*limited, "findings", trace, program="unshare", env=env)
    if result.returncode == 0 or megabytes == 200:
        assert result.stdout == output("findings", trace)
    else:
        assert result.returncode == 1 and result.stdout == "" and "no room" in result.stderr


def test_no_room_on_the_disk_is_an_error(trace, tmp_path):
    result = capped(tmp_path, "causes", trace, largest_file=4096)
    assert result.returncode == 1
    assert "no room" in result.stderr and str(tmp_path) in result.stderr
