"""Predictions against real re-runs of the changed program."""
from decimal import Decimal

import pytest
import smpi
from harness import table

TOLERANCE = Decimal("0.02")
CHANGES = {
    "moving-load": ["--balance=computing"],
    "empty-messages": ["--drop-messages=size<=0"],
    "pipeline": ["--scale=computing=0.5", "--containers=rank-3"],
}


@pytest.mark.parametrize("program", CHANGES)
def test_the_predicted_duration_is_that_of_the_rerun(tmp_path, program):
    before = smpi.trace(tmp_path, program, "before.paje")
    after = table("info", smpi.trace(tmp_path, program, "after.paje", "changed"))["duration"]
    duration, = (row for row in table("whatif", before, *CHANGES[program])
                 if row["metric"] == "duration")
    assert after < duration["measured"] * (1 - 5 * TOLERANCE)
    assert abs(duration["predicted"] - after) <= TOLERANCE * after
