"""Seeded random walks over all that the window offers end with no warning, leak or crash.

LOOMVIEW_WALK_SEEDS="100 101" and LOOMVIEW_WALK_STEPS=2000 choose other walks. A seed gives the same
choices, but what there is to choose from depends on how far the work in hand has got."""
import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from desktop import PATIENCE, home_environment
from traces import three_phases

MODULES = Path(os.environ["LOOMVIEW_FAULTY_READER_FOLDER"])
SEEDS = [int(seed) for seed in os.environ.get("LOOMVIEW_WALK_SEEDS", "1 2 3 4").split()]
N_STEPS = int(os.environ.get("LOOMVIEW_WALK_STEPS", 250))

GENERATED = {
    "ring.paje": "--format=paje --ranks=12 --records=1e5 --slow-rank=3 --counters=2",
    "pipeline.prv": "--format=paraver --shape=pipeline --records=3e4 --counters=3 --callers=2",
    "overlap.otf2": "--format=otf2 --shape=overlap --ranks=8 --records=3e4 --counters=3",
    "deep.paje": "--format=paje --shape=deep --ranks=4 --records=5e3",
}
WRITTEN = {
    "phases.paje": three_phases(with_message=True),
    "changing.paje": three_phases(20),
    "instant.paje": three_phases().partition("6 4 S")[0],
    "skewed.paje": three_phases(with_message=True).replace("7 1 L", "7 5 L"),
    "hang.faulty": "faulty:hang",
    "moved.loomview": '<loomview version="1"><trace relative="gone.paje"/></loomview>',
    "predicted.loomview": """<loomview version="2"><trace relative="ring.paje"/>
        <compared><trace relative="ring.paje"><prediction>
        <option name="ideal-network"/></prediction></trace></compared></loomview>""",
}
STARTS = [["predicted.loomview"], ["pipeline.prv", "deep.paje", "changing.paje"],
          ["--compare", "overlap.otf2", "pipeline.prv", "ring.paje"],
          ["overlap.otf2", "skewed.paje"]]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    for name, options in GENERATED.items():
        subprocess.run([os.environ["LOOMVIEW_GENERATE"], *options.split(), "-o", folder / name],
                       check=True)
    for name, text in WRITTEN.items():
        (folder / name).write_text(text)
    return folder


def keep_changing(path, process, log):
    """The file shrinks and grows for as long as the walk gets on. It is never deleted, since GTK's
    file chooser leaks the row of a file that goes."""
    whole = path.read_bytes()
    sizes = []
    for content in itertools.cycle([whole[:-200], b"", whole, whole]):
        try:
            return process.wait(1)
        except subprocess.TimeoutExpired:
            sizes.append(log.stat().st_size)
        if sizes.count(sizes[-1]) > PATIENCE:
            return "hang"
        path.write_bytes(content)


@pytest.mark.parametrize("seed", SEEDS)
def test_walk(desktop, home, originals, tmp_path, seed):
    folder = shutil.copytree(originals, tmp_path / "traces")
    log, complaints = tmp_path / "steps", tmp_path / "stderr"
    environment = {
        **os.environ, **home_environment(home), "G_DEBUG": "fatal-warnings",
        "GTK3_MODULES": str(MODULES / "walk/libwalk.so"), "LOOMVIEW_READER_PATH": str(MODULES),
        "LOOMVIEW_WALK_SEED": str(seed), "LOOMVIEW_WALK_STEPS": str(N_STEPS),
        "LOOMVIEW_INDEX_ABOVE_BYTES": "1000000"}
    with log.open("w") as out, complaints.open("w") as err, subprocess.Popen(
            [os.environ["LOOMVIEW_GUI"], "--new-window", *STARTS[seed % len(STARTS)]],
            stdout=out, stderr=err, cwd=folder, env=environment) as process:
        try:
            status = keep_changing(folder / "changing.paje", process, log)
        finally:
            process.kill()
    steps = [line for line in log.read_text().splitlines() if not line.startswith("missed")]
    said = complaints.read_text(errors="replace")
    if status != 0 or said:
        pytest.fail("\n".join([*steps[-12:], f"The end: {status}", said]), pytrace=False)
    assert steps[-1] == "end\t"
    assert len({step for step in steps if step.startswith("action\t")}) >= min(N_STEPS // 15, 60)
