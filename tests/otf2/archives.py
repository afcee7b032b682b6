"""Writes archives with libotf2's own writer, and lists what Loomview makes of them."""
from collections import defaultdict
from pathlib import Path

import _otf2 as otf2
from harness import CLI, output, problems

NONE = 2**32 - 1
CHUNK = 256 * 1024
REGIONS = ["main", "a", "b", "MPI_Send", "MPI_Recv", "open", "task"]
MAIN, A, B, SEND, RECV, OPEN, TASK = range(len(REGIONS))
WORLD, TEAM = 0, 1


class Archive:
    """Ranks r0, r1, ... on one node, at a tick a second. Location 100 * n + rank is thread tn."""

    def __init__(self, folder, ranks=2, threads=1, untied=False):
        self.anchor = folder / "run.otf2"
        self.handle = otf2.Archive_Open(str(folder), "run", otf2.FILEMODE_WRITE, CHUNK, CHUNK,
                                        otf2.SUBSTRATE_POSIX, otf2.COMPRESSION_NONE)
        self.flush = otf2.FlushCallbacks(pre_flush=lambda *_: otf2.FLUSH, post_flush=None)
        otf2.Archive_SetFlushCallbacks(self.handle, self.flush, None)
        otf2.Archive_SetSerialCollectiveCallbacks(self.handle)
        otf2.Archive_OpenEvtFiles(self.handle)
        otf2.Archive_OpenDefFiles(self.handle)
        self.definitions = otf2.Archive_GetGlobalDefWriter(self.handle)
        self.strings = {}
        self.locations = [100 * n + rank for rank in range(ranks) for n in range(threads)]
        self.define("ClockProperties", 1, 0, 100, 0)
        self.define("SystemTreeNode", 0, "node", "node", NONE)
        for rank in range(ranks):
            self.define("LocationGroup", rank, f"r{rank}", otf2.LOCATION_GROUP_TYPE_PROCESS, 0,
                        NONE)
            for n in range(threads):
                self.define("Location", 100 * n + rank, f"t{n}", otf2.LOCATION_TYPE_CPU_THREAD, 2,
                            rank)
        for number, name in enumerate(REGIONS):
            role = otf2.REGION_ROLE_TASK_UNTIED if untied else otf2.REGION_ROLE_FUNCTION
            self.define("Region", number, name, name, "", role, otf2.PARADIGM_USER,
                        otf2.REGION_FLAG_NONE, "x.c", 10 + number, 0)
        self.group(100, range(ranks), otf2.GROUP_TYPE_COMM_LOCATIONS)
        self.group(101, self.locations, otf2.GROUP_TYPE_COMM_LOCATIONS, otf2.PARADIGM_OPENMP)
        self.comm(WORLD, range(ranks))
        self.comm(TEAM, range(threads), paradigm=otf2.PARADIGM_OPENMP)

    def string(self, text):
        if text not in self.strings:
            self.strings[text] = len(self.strings)
            otf2.GlobalDefWriter_WriteString(self.definitions, self.strings[text], text)
        return self.strings[text]

    def define(self, kind, *fields):
        fields = [self.string(field) if isinstance(field, str) else field for field in fields]
        getattr(otf2, "GlobalDefWriter_Write" + kind)(self.definitions, *fields)

    def group(self, number, members, kind=otf2.GROUP_TYPE_COMM_GROUP, paradigm=otf2.PARADIGM_MPI,
              flags=otf2.GROUP_FLAG_NONE):
        self.define("Group", number, "", kind, paradigm, flags, list(members))

    def comm(self, number, members, **options):
        self.group(number, members, **options)
        self.define("Comm", number, "", number, NONE, otf2.COMM_FLAG_NONE)

    def write(self, location, *records, attributes=None):
        writer = otf2.Archive_GetEvtWriter(self.handle, location)
        for time, kind, *fields in records:
            getattr(otf2, "EvtWriter_" + kind)(writer, attributes, time, *fields)

    def close(self):
        for location in self.locations:
            otf2.Archive_CloseEvtWriter(self.handle,
                                        otf2.Archive_GetEvtWriter(self.handle, location))
            otf2.Archive_CloseDefWriter(self.handle,
                                        otf2.Archive_GetDefWriter(self.handle, location))
        otf2.Archive_CloseEvtFiles(self.handle)
        otf2.Archive_CloseDefFiles(self.handle)
        otf2.Archive_Close(self.handle)
        return self.anchor


def listed(anchor):
    """For each kind of list-records' lines, the rest of them, sorted."""
    rows = defaultdict(list)
    program = Path(CLI).parents[2] / "tests/otf2/list-records"
    for line in sorted(output(anchor, program=program).splitlines()):
        kind, _, rest = line.partition("|")
        rows[kind].append(rest)
    return rows


def complaints(anchor):
    return {problem["kind"]: problem["first"] for problem in problems(anchor)}
