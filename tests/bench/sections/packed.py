"""Opening compressed traces, against only unpacking them"""
import subprocess

from measure import run_once, take_turns
from report import describe, print_figure, print_heading
from workspace import Workspace

RECORDS = 2_500_000
# xz -T writes blocks, which can be unpacked side by side.
PACKERS = ["gzip", "zstd", "xz -1 -T1", "xz -1 -T2", "bzip2"]


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "its -dc")
    cli = workspace.program("src/cli/loomview-cli")
    with workspace.simulated("ring", RECORDS) as trace:
        print(describe("ring", trace))
        for packer in PACKERS:
            program, *options = packer.split()
            # The packed files stay beside the trace, for as long as it does.
            packed = trace.with_name(f"{trace.name}.{program}{''.join(options)}")
            if not packed.exists():
                unfinished = trace.with_name("unfinished")
                with unfinished.open("wb") as file:
                    subprocess.run([program, *options, "-c", trace], stdout=file, check=True)
                unfinished.rename(packed)
            ours, peers = take_turns(workspace, run_once, [cli, "profile", packed],
                                     [program, "-dc", packed])
            print_figure(describe(f"  {packer}", packed), "s", ours.seconds, peers.seconds, None)
