"""The index gives what reading gives, and is never used when it may not."""
import gzip
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from harness import CLI, SMALL_RUN, assert_refused, generate, output, paje, records, run, write
from locales import UNINSTALLED, speaking
from sanitized import caps_memory

ALWAYS = {"LOOMVIEW_INDEX_ABOVE_BYTES": "0"}
NAMES = {"paje": "run.paje", "paraver": "run.prv", "otf2": "run"}


def make(folder, kind="paje", n_records=20000):
    folder.mkdir(exist_ok=True)
    trace, _ = generate(folder, f"--format={kind}", f"--records={n_records}", "--ranks=4",
                        name=NAMES[kind])
    return next(folder.rglob("*.otf2")) if kind == "otf2" else trace


def indexes(cache):
    return sorted(cache.glob("*.index"))


def identity(path):
    status = path.stat()
    return status.st_ino, status.st_ctime_ns


def rows(trace, *options, **more):
    return sorted(output("dump", trace, *options, **more).splitlines())


def overwrite(path, old, new):
    """Keeps the size and the time."""
    before = path.stat()
    assert old in path.read_bytes() and len(old) == len(new)
    path.write_bytes(path.read_bytes().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def limit(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


@pytest.mark.parametrize("kind", NAMES)
def test_mapped_store_gives_the_same_results(tmp_path, cache, kind):
    trace = make(tmp_path / "a", kind)

    def results(**options):
        output("render", trace, "-o", tmp_path / "figure.png", **options)
        return (rows(trace, **options), (tmp_path / "figure.png").read_bytes(),
                [output(command, trace, "--format=csv", **options)
                 for command in ("info", "profile", "waits")])

    files = sorted((tmp_path / "a").rglob("*"))
    expected = results()
    assert not cache.exists()
    assert rows(trace, env=ALWAYS) == expected[0]
    (index,) = indexes(cache)
    made = identity(index)
    assert results(env=ALWAYS) == expected
    assert identity(index) == made
    assert sorted((tmp_path / "a").rglob("*")) == files
    assert cache.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in cache.iterdir()} == {0o600}


@pytest.mark.parametrize("kind", NAMES)
def test_copy_stays_valid(tmp_path, kind):
    trace = make(tmp_path / "a", kind)
    expected = rows(trace)
    output("index", trace, "--index", tmp_path / "a/x")
    shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=shutil.copyfile)
    shutil.rmtree(tmp_path / "a")
    copied = identity(tmp_path / "b/x")
    for _ in range(2):
        assert rows(trace.relative_to(tmp_path / "a"), "--index=x", cwd=tmp_path / "b") == expected
    assert identity(tmp_path / "b/x") == copied


def test_messages_name_the_new_path(tmp_path):
    trace = make(tmp_path / "a", "paraver")
    trace.with_suffix(".pcf").unlink()
    output("index", trace, "--index", tmp_path / "x")
    made = identity(tmp_path / "x")
    (tmp_path / "a").rename(tmp_path / "elsewhere")
    moved = tmp_path / "elsewhere/run.prv"
    assert str(moved) in run("profile", moved, "--index", tmp_path / "x").stderr
    assert identity(tmp_path / "x") == made


@pytest.mark.parametrize("is_chosen", [False, True])
def test_change_that_keeps_size_and_time(small, tmp_path, is_chosen):
    options = ["--index", tmp_path / "x"] if is_chosen else []
    output("index", small, *options)
    overwrite(small, b"solve", b"shine")
    assert "shine" in output("profile", small, *options)


def test_companions_that_come_and_change(tmp_path):
    trace = make(tmp_path, "paraver")
    pcf = trace.with_suffix(".pcf")
    labels = pcf.read_bytes()
    pcf.unlink()
    assert "Sprint!" not in output("dump", trace, env=ALWAYS)
    write(tmp_path / "run.PCF.gz", gzip.compress(labels.replace(b"Running", b"Sprint!")))
    assert "Sprint!" in output("dump", trace, env=ALWAYS)
    trace.with_suffix(".row").unlink()
    assert rows(trace, env=ALWAYS) == rows(trace, env={"XDG_CACHE_HOME": str(tmp_path / "none")})


def test_included_files(tmp_path, cache):
    trace = write(tmp_path / "run.paje", paje("TraceFile a R part\n"))
    assert "late" not in output("dump", trace, env=ALWAYS)
    write(tmp_path / "part", records("PushState 1 S a late\nPopState 2 S a\n" * 1000))
    assert "late" in output("dump", trace, env=ALWAYS)
    shutil.rmtree(cache)
    overwrite(tmp_path / "part", b"late", b"last")
    assert "last" in output("dump", trace, env={"LOOMVIEW_INDEX_ABOVE_BYTES": "10000"})
    assert len(indexes(cache)) == 1


def test_all_files_of_an_archive_count(tmp_path, cache):
    trace = make(tmp_path, "otf2")
    whole = rows(trace, env={"LOOMVIEW_INDEX_ABOVE_BYTES": "50000"})
    assert len(indexes(cache)) == 1
    next(tmp_path.rglob("*.evt")).unlink()
    assert len(rows(trace)) < len(whole)


def test_unpacked_size_counts(tmp_path, cache):
    text = make(tmp_path).read_bytes()
    packed = write(tmp_path / "packed.paje.gz", gzip.compress(text))
    for threshold, n_indexes in (2 * len(text), 0), (len(text) * 2 // 3, 1):
        output("info", packed, env={"LOOMVIEW_INDEX_ABOVE_BYTES": str(threshold)})
        assert len(indexes(cache)) == n_indexes


def test_reader_options(small, tmp_path):
    expected = output("info", small, "--time-unit=ms")
    for options in [], ["--index", tmp_path / "x"]:
        output("index", small, *options)
        assert output("info", small, "--time-unit=ms", *options) == expected


def test_problems_keep_their_language(tmp_path):
    trace = write(tmp_path / "run.paje", paje(SMALL_RUN + "PopState 11 S a\n"))
    french = speaking("fr") | UNINSTALLED
    expected = [run("profile", trace, env=env).stderr for env in (french, {})]
    assert expected[0] != expected[1]
    for _ in range(2):
        assert [run("profile", trace, env=env | ALWAYS).stderr for env in (french, {})] == expected


def test_damage_is_rebuilt(tmp_path, cache):
    trace = make(tmp_path)
    expected = rows(trace)
    output("index", trace)
    output("index", trace, "--index", tmp_path / "x")
    for index, options in (indexes(cache)[0], []), (tmp_path / "x", ["--index", tmp_path / "x"]):
        whole = index.read_bytes()
        places = [0, 20, len(whole) // 3, len(whole) // 2, *range(-1, -160, -19)]
        flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at:][1:] for at in places]
        for damaged in [*flipped, whole[:-1], whole[:5000], b"", whole + b"x"]:
            write(index, damaged)
            before = identity(index)
            assert rows(trace, *options, env=ALWAYS) == expected
            assert identity(index) != before


def test_other_files_are_never_replaced(tmp_path):
    trace = make(tmp_path, "paraver")
    for path in trace, trace.with_suffix(".pcf"), write(tmp_path / "notes", "Loomview is quick"):
        before = path.read_bytes()
        assert_refused(run("index", trace, "--index", path), 1, path.name)
        assert path.read_bytes() == before
    row = write(trace.with_suffix(".row"), "")
    assert_refused(run("index", trace, "--index", row), 1, row.name)
    assert_refused(run("info", trace, "--index", tmp_path), 1)


def test_least_recently_used_goes_first(tmp_path, cache):
    traces = [write(tmp_path / f"{name}.paje", paje(SMALL_RUN)) for name in "abc"]
    output("index", traces[0])
    (first,) = indexes(cache)
    bound = {"LOOMVIEW_CACHE_BYTES": str(first.stat().st_size * 5 // 2)}
    output("index", traces[1], env=bound)
    (second,) = set(indexes(cache)) - {first}
    time.sleep(0.02)
    output("info", traces[0])
    output("index", traces[2], env=bound)
    assert first.exists() and not second.exists() and len(indexes(cache)) == 2
    assert_refused(run("index", traces[1], env={"LOOMVIEW_CACHE_BYTES": "1"}), 1, "larger")


def test_unusable_cache(small, tmp_path):
    env = ALWAYS | {"XDG_CACHE_HOME": str(write(tmp_path / "file", ""))}
    result = run("profile", small, env=env)
    assert result.stdout == output("profile", small) and "No index" in result.stderr
    assert_refused(run("index", small, env=env), 1, "No index")


@pytest.mark.parametrize("room", [0, 1 << 20])
def test_full_disk(tmp_path, cache, room):
    trace = make(tmp_path, n_records=300000)
    result = run("profile", trace, env=ALWAYS, **limit(resource.RLIMIT_FSIZE, room))
    assert result.stdout == output("profile", trace) and "No index" in result.stderr
    assert not list(cache.iterdir())


@pytest.fixture(scope="module")
def long_trace(tmp_path_factory):
    return make(tmp_path_factory.mktemp("long"), n_records=2000000)


def start_writing(trace, cache):
    """Returns a process that has begun to fill its index."""
    process = subprocess.Popen([CLI, "profile", trace], env=os.environ | ALWAYS | {"LC_ALL": "C"},
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while process.poll() is None:
        try:
            if any(str(cache) in os.readlink(fd) and fd.is_file() and fd.stat().st_size > 0
                   for fd in Path(f"/proc/{process.pid}/fd").iterdir()):
                return process
        except OSError:
            pass
    pytest.skip("the index was written too quickly")


def test_kill_leaves_nothing(long_trace, cache):
    process = start_writing(long_trace, cache)
    process.kill()
    process.communicate()
    assert not list(cache.iterdir())


def test_source_that_changes_meanwhile(long_trace, cache):
    process = start_writing(long_trace, cache)
    long_trace.touch()
    assert "changed while" in process.communicate()[1]
    assert process.returncode == 0 and not indexes(cache)


def test_two_at_once(long_trace, cache):
    first = start_writing(long_trace, cache)
    second = output("profile", long_trace, env=ALWAYS)
    assert first.communicate()[1] == "" and first.returncode == 0
    (index,) = indexes(cache)
    assert output("profile", long_trace) == second
    index.unlink()
    assert output("profile", long_trace) == second


@caps_memory
def test_short_memory_makes_an_index(long_trace, cache):
    expected = output("profile", long_trace)
    room = limit(resource.RLIMIT_DATA, long_trace.stat().st_size * 3 // 2)
    assert output("profile", long_trace, env={"LOOMVIEW_THREADS": "2"}, **room) == expected
    assert len(indexes(cache)) == 1


def test_clearing_while_mapped(tmp_path, cache):
    trace = make(tmp_path)
    expected = rows(trace, env=ALWAYS)
    with subprocess.Popen([CLI, "dump", trace], stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        assert str(cache) in Path(f"/proc/{process.pid}/maps").read_text()
        shutil.rmtree(cache)
        assert sorted((first + process.stdout.read()).splitlines()) == expected


def test_a_terminal_is_told_where_the_index_is(tmp_path):
    trace, index = make(tmp_path / "a", n_records=500), tmp_path / "run.index"
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
        output("index", trace, "--index", index, stderr=stderr)
        assert f"ready in “{index}”" in shown.read(4096).decode()


def test_an_index_in_place_of_its_trace_says_how_to_use_it(tmp_path):
    output("index", make(tmp_path / "a", n_records=500), "--index", tmp_path / "run.index")
    assert_refused(run("info", tmp_path / "run.index"), 1, "is an index", "--index")
