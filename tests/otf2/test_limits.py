"""An archive's counts and ids cost no memory, and what multiplies is refused."""
import json

import _otf2 as otf2
from archives import NONE, TASK, TEAM, Archive
from caps import capped, capped_output
from harness import assert_refused


def info(anchor, **caps):
    return json.loads(capped_output("info", anchor, "--format=json", **caps))


def test_huge_ids_and_counts(tmp_path):
    run = Archive(tmp_path, ranks=1)
    huge = NONE - 1
    run.define("Location", 2**64 - 2, "far", otf2.LOCATION_TYPE_CPU_THREAD, 2**63, huge)
    run.define("Region", huge, "far", "", "", otf2.REGION_ROLE_FUNCTION, otf2.PARADIGM_USER,
               otf2.REGION_FLAG_NONE, "", 0, 0)
    run.comm(huge, [2**63])
    run.write(0, (0, "Enter", huge), (1, "MpiSend", huge, huge, huge, 8), (2, "Leave", huge))
    assert info(run.close(), megabytes=64)["states"] == 1


def test_communicators_that_multiply(tmp_path):
    run = Archive(tmp_path, ranks=1)
    run.group(2, [0] * 25_000)
    for number in range(2, 20_000):
        run.define("Comm", number, "", 2, NONE, otf2.COMM_FLAG_NONE)
    assert_refused(capped("info", run.close()), 1, "100000000 members")


def test_tasks_that_move_are_followed_under_a_cap(tmp_path):
    run = Archive(tmp_path, ranks=1, threads=2, untied=True)
    tasks = range(1, 60_001)
    for task in tasks:
        run.write(0, (4 * task, "ThreadTaskSwitch", TEAM, 0, task), (4 * task, "Enter", TASK))
        run.write(100, (4 * task + 2, "ThreadTaskSwitch", TEAM, 0, task),
                  (4 * task + 3, "Leave", TASK))
    run.write(0, (4 * len(tasks) + 1, "ThreadTaskSwitch", TEAM, 0, 0))
    found = info(run.close(), megabytes=16)
    assert (found["states"], found["problems"]) == (2 * len(tasks), [])
