"""Runs the programs in programs/ on SimGrid's simulated cluster, which traces them in Pajé."""
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
N_RANKS = 16


def trace(folder, program, name, *arguments):
    if not (folder / program).exists():
        subprocess.run(["smpicc", "-o", program, HERE / f"programs/{program}-mpi.c"], cwd=folder,
                       check=True)
    (folder / "hosts").write_text("".join(f"node-{i}\n" for i in range(N_RANKS)))
    subprocess.run(["smpirun", "-platform", HERE.parent / "bench/platform.xml", "-hostfile",
                    "hosts", "-trace", "-trace-file", name, "--log=root.thres:warning",
                    "--cfg=tracing/smpi/computing:yes", "--cfg=tracing/smpi/display-sizes:yes",
                    "--cfg=smpi/simulate-computation:no", f"./{program}", *arguments],
                   cwd=folder, check=True)
    return folder / name
