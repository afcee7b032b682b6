"""Seeded damage to the files of an archive."""
import random
import shutil

import _otf2 as otf2
from archives import A, B, MAIN, RECV, SEND, TASK, TEAM, WORLD, Archive

EXTREMES = [b"\0", b"\1", b"\x7f", b"\xff", b"\xff" * 9, b"\4\xff\xff\xff\x7f", b"\3\xff\xff\xff",
            b"\x08" + b"\x7f" * 8, b"\0" * 8]


def write_original(folder):
    """Small, so that damage is seldom harmless, and with parts that the generator leaves out."""
    archive = Archive(folder, threads=2, untied=True)
    otf2.Archive_SetProperty(archive.handle, "LOOMVIEW::ORIGINAL", "true", False)
    for rank, (call, record) in enumerate([(SEND, "MpiSend"), (RECV, "MpiRecv")]):
        local = otf2.Archive_GetDefWriter(archive.handle, rank)
        for kind, ids in ((otf2.MAPPING_REGION, [MAIN, B, A, SEND, RECV]),
                          (otf2.MAPPING_COMM, [WORLD])):
            otf2.DefWriter_WriteMappingTable(local, kind,
                                             otf2.IdMap_CreateFromUint64Array(ids, False))
        for time in (0, 100):
            otf2.DefWriter_WriteClockOffset(local, time, rank, 0)
        archive.write(rank, (1, "Enter", MAIN), (2, "Enter", call),
                      (3, record, 1 - rank, WORLD, 7, 8), (4, "Leave", call),
                      (5, "MpiCollectiveBegin"),
                      (6, "MpiCollectiveEnd", otf2.COLLECTIVE_OP_BARRIER, WORLD, 0, 0, 0),
                      (7, "ThreadFork", otf2.PARADIGM_OPENMP, 2), (20, "Leave", MAIN))
        archive.write(100 + rank, (8, "ThreadTeamBegin", TEAM), (9, "ThreadTaskCreate", TEAM, 1, 1),
                      (10, "ThreadTaskSwitch", TEAM, 1, 1), (11, "Enter", TASK),
                      (12, "Leave", TASK), (13, "ThreadTaskComplete", TEAM, 1, 1),
                      (14, "ThreadTeamEnd", TEAM))
    return archive.close().parent


def mutate(original, folder, seed):
    """Copies the archive in `original` to `folder`, with one file damaged. Returns the anchor."""
    chance = random.Random(seed)
    shutil.copytree(original, folder)
    pattern = chance.choice(["*.otf2", "*.def", "*.def", "*/*.def", "*/*.evt", "*/*.evt"])
    path = chance.choice(sorted(folder.glob(pattern)))
    content = bytearray(path.read_bytes())
    for _ in range(chance.choice([1, 1, 2, 8])):
        at = chance.randrange(len(content))
        new = chance.choice([chance.randbytes(1), chance.choice(EXTREMES)])
        content[at:at + chance.choice([len(new), len(new), 0, 1, 5])] = new
    path.write_bytes(content)
    return next(folder.glob("*.otf2"))
