"""The programs under test and the traces that they are given."""
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
REFERENCE_RECORDS = 10_800_000
MAX_BYTES_PER_RECORD = 45
SMPI_RANKS = 64
SMPI_STEPS = 1525
SMPI_BYTES_PER_STEP = 50_000


class BenchError(Exception):
    """A figure could not be measured."""


@dataclass(frozen=True)
class Workspace:
    build: Path
    scratch: Path
    scale: float
    runs: int
    keep: bool

    def program(self, path: str) -> Path:
        if not (self.build / path).is_file():
            raise BenchError(f"{self.build / path} is not built")
        return self.build / path

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    @contextmanager
    def simulated(self, shape: str, records: int, file_name: str = "trace.paje",
                  *options: str) -> Iterator[Path]:
        """Yields a generated trace. `options` go to the generator."""
        records = self.scaled(records)
        command = [str(self.program("tests/generator/loomview-generate")), f"--shape={shape}",
                   f"--records={records}", *options, "-o", file_name]

        def generate(folder: Path) -> None:
            subprocess.run(command, cwd=folder, check=True)

        name = "-".join([shape, str(records), *options, file_name])
        folder = self._make_once(name, records * MAX_BYTES_PER_RECORD, generate)
        try:
            yield folder / file_name
        finally:
            if not self.keep:
                shutil.rmtree(folder)

    @contextmanager
    def smpi(self) -> Iterator[Path]:
        """Yields SimGrid's trace of halo-mpi.c. It is small and slow to make, so it is kept."""
        steps = self.scaled(SMPI_STEPS)

        def trace(folder: Path) -> None:
            (folder / "hosts").write_text("".join(f"node-{i}\n" for i in range(SMPI_RANKS)))
            subprocess.run(["smpicc", "-O2", "-o", "halo", SOURCES / "halo-mpi.c"], cwd=folder,
                           check=True)
            subprocess.run(["smpirun", "-platform", SOURCES / "platform.xml", "-hostfile", "hosts",
                            "-trace", "-trace-file", "trace.paje", "--log=root.thres:warning",
                            "--cfg=tracing/smpi/computing:yes",
                            "--cfg=tracing/smpi/display-sizes:yes",
                            "--cfg=smpi/simulate-computation:no", "./halo", str(steps)],
                           cwd=folder, check=True)

        yield self._make_once(f"smpi-{steps}", steps * SMPI_BYTES_PER_STEP, trace) / "trace.paje"

    @contextmanager
    def fresh_home(self) -> Iterator[dict[str, str]]:
        """Yields an environment with no caches or settings, whose files are thrown away."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as home:
            inherited = {name: value for name, value in os.environ.items()
                         if not name.startswith(("XDG_", "MALLOC_PERTURB_"))}
            yield inherited | {"HOME": home, "GSETTINGS_BACKEND": "memory"}

    def _make_once(self, name: str, size: int, make: Callable[[Path], None]) -> Path:
        """A folder gets its name only when it is complete, so a cut trace is never reused."""
        folder = self.scratch / name
        if folder.exists():
            return folder
        free = shutil.disk_usage(self.scratch).free
        if free < size:
            raise BenchError(f"{name} needs up to {size / 1e6:,.0f} MB in {self.scratch}, which "
                             f"has {free / 1e6:,.0f} MB; see --scratch and --scale")
        with tempfile.TemporaryDirectory(dir=self.scratch) as staging:
            unfinished = Path(staging) / name
            unfinished.mkdir()
            make(unfinished)
            unfinished.rename(folder)
        # Writing the trace back to the disk must not compete with the first timings.
        os.sync()
        return folder
