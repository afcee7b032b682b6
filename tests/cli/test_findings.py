"""The findings of planted, healthy and real runs."""
import os
from pathlib import Path

import pytest

from harness import generate, output, paje, run, table, write
from locales import UNINSTALLED, speaking

SHARED = Path(os.environ.get("LOOMVIEW_SHARED", "absent")) / "traces"
FORMATS = {"paje": "run.paje", "otf2": "run.otf2", "paraver": "run.prv"}


def findings(trace, *options):
    rows = table("findings", trace, *options)
    times = [row["time"] for row in rows]
    assert times == sorted(times, reverse=True)
    lost = sum(row["time"] for row in rows if row["kind"] != "clocks")
    assert lost <= table("info", trace)["duration"]
    return {row["kind"]: (float(row["time"]), row["summary"]) for row in rows}


def real(name):
    if not (SHARED / name).exists():
        pytest.skip("the real traces are absent")
    return findings(SHARED / name)


def call(rank, name, begin, end):
    return f"PushState {begin} S {rank} {name}\nPopState {end} S {rank}\n"


def steps(folder, *work):
    """Each step gives both ranks a state and its length, and ends in a barrier."""
    body, now = "", 0
    for step in work:
        end = now + max(length for _, length in step)
        for rank, (name, length) in zip("ab", step):
            body += call(rank, name, now, now + length)
            body += call(rank, "MPI_Barrier", now + length, end)
        now = end
    return write(folder / "steps.paje", paje(body))


@pytest.mark.parametrize("form", FORMATS)
def test_a_slow_rank_is_named_with_the_saving_of_a_replay(tmp_path, form):
    trace, _ = generate(tmp_path, f"--format={form}", "--ranks=8", "--records=2e4", "--slow-rank=3",
                        "--slow-factor=3", name=FORMATS[form])
    found = findings(trace)
    assert list(found) == ["cause"]
    time, summary = found["cause"]
    assert "3" in summary.split(" causes ")[0]
    duration = table("whatif", trace, "--balance=useful")[0]
    assert time == pytest.approx(float(duration["measured"] - duration["predicted"]), rel=0.1)


@pytest.mark.parametrize("form", FORMATS)
def test_a_balanced_run_has_none(tmp_path, form):
    trace, _ = generate(tmp_path, f"--format={form}", "--ranks=8", "--records=2e4",
                        name=FORMATS[form])
    assert not findings(trace)
    said = run("findings", trace).stderr
    assert "Nothing stands out." in said and "Checked" in said


def test_the_sentence_of_a_cause(tmp_path):
    assert findings(steps(tmp_path, *[(("solve", 1), ("solve", 3))] * 4)) == {"cause": (
        4, "“solve” on rank-1 causes 100.0% of all waiting; balancing it would save "
           "33.3% of the run.")}


def test_an_imbalance_that_moves(tmp_path):
    step = (("solve", 1), ("solve", 3))
    time, summary = findings(steps(tmp_path, step, step[::-1], step, step[::-1]))["imbalance"]
    assert time == 4 and "keeps changing" in summary


@pytest.mark.parametrize(("state", "kind"), [("fsync", "io"), ('"TRACE BUFFER FLUSH"', "overhead")])
def test_waiting_goes_to_what_caused_it(tmp_path, state, kind):
    found = findings(steps(tmp_path, (("solve", 6), ("solve", 6)), ((state, 4), ("solve", 0))))
    assert list(found) == [kind]
    assert found[kind][0] == 4 and state.strip('"') in found[kind][1]


@pytest.mark.parametrize(("length", "kinds"), [(4, []), (6, ["io"])])
def test_the_threshold(tmp_path, length, kinds):
    trace = steps(tmp_path, [("solve", 100 - length)] * 2, [("fsync", length)] * 2)
    assert list(findings(trace)) == kinds


@pytest.mark.parametrize(("size", "kind", "words"), [
    (0, "small_messages", "are empty"), (8, "small_messages", "or less"),
    (100000, "transfer", "ideal network")])
def test_time_in_messages(tmp_path, size, kind, words):
    body = ""
    for now in range(0, 2400, 2):
        body += (call("a", "solve", now, now + 1) + call("b", "solve", now, now + 1) +
                 f"PushState {now + 1} S a MPI_Send\n99 {now + 1} L 0 m a k{now} {size}\n"
                 f"PushState {now + 1} S b MPI_Recv\nEndLink {now + 2} L 0 m b k{now}\n"
                 f"PopState {now + 2} S a\nPopState {now + 2} S b\n")
    fields = "Time date,Type string,Container string,Value string,StartContainer string,Key string"
    sized = "".join(f"% {field}\n" for field in [*fields.split(","), "Size int"])
    text = f"%EventDef PajeStartLink 99\n{sized}%EndEventDef\n{paje(body)}"
    found = findings(write(tmp_path / "messages.paje", text))
    assert list(found) == [kind]
    assert found[kind][0] == pytest.approx(1200, rel=0.01) and words in found[kind][1]


def test_receives_without_messages_are_not_taken_for_transfer(tmp_path):
    body = "".join(call(rank, "solve", 0, 1) + call(rank, "MPI_Recv", 1, 2) for rank in "ab")
    assert list(findings(write(tmp_path / "bare.paje", paje(body)))) == ["unknown_waits"]


def test_a_trace_without_states_is_not_called_healthy(tmp_path):
    result = run("findings", write(tmp_path / "empty.paje", paje("SetVariable 1 V a 1")))
    assert result.returncode == 0
    assert "nothing could be checked" in result.stderr and "stands out" not in result.stderr


def test_halo_saves_what_its_rerun_saved():
    found = real("paje/halo40.paje")
    assert list(found) == ["cause"]
    assert 0.624561 - found["cause"][0] == pytest.approx(0.429545, rel=0.02)
    assert "rank-37 causes 95" in found["cause"][1]


@pytest.mark.parametrize("name", ["paje/halo40_fixed.paje", "paraver/epoch_1proc.prv.gz"])
def test_healthy_real_runs(name):
    assert not real(name)


@pytest.mark.parametrize(("name", "kind", "words"), [
    ("otf2/eztrace-output-4/eztrace_log.otf2", "io", "“fsync” in “write_output”"),
    ("otf2/eztrace-stencil-8/eztrace_log.otf2", "cause", "P#2"),
    ("otf2/eztrace-stencil-8-skewed/eztrace_log.otf2", "cause", "P#2"),
    ("otf2/eztrace-stencil-8-skewed/eztrace_log.otf2", "clocks", "disagree"),
    ("otf2/eztrace-stencil-8-irecv/eztrace_log.otf2", "unknown_waits", "partner"),
    ("paraver/imagemagick_omp4.prv.gz", "serial", "master thread"),
    ("paje/starpu_cholesky.pjdump", "idle", "Sleeping"),
])
def test_real_runs(name, kind, words):
    assert words in real(name)[kind][1]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_scripts_get_the_same_sentences_in_every_locale(tmp_path, form):
    arguments = ("findings", steps(tmp_path, (("solve", 1), ("solve", 3))), f"--format={form}")
    german = output(*arguments, env={**speaking("de"), **UNINSTALLED})
    assert german == output(*arguments) and "33.3%" in german
