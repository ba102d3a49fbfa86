"""Time and peak memory of reading a million rows into a dataset, as ratios to `pandas.read_csv`."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from neuronscope.engine.data.tables import guess_roles, read_table, to_dataset

ROWS = 1_000_000
FEATURES = 10
REPEATS = 5


def measure() -> list[tuple[str, float, str]]:
    """What was measured, its ratio to pandas, and the target."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        _write_table(path)
        (our_time, our_memory), (their_time, their_memory) = (
            _in_new_process(reader, path) for reader in READERS
        )
    return [
        ("reading 1,000,000 rows: time over pandas.read_csv", our_time / their_time, "≤ 3"),
        ("reading 1,000,000 rows: peak memory over pandas.read_csv", our_memory / their_memory, "≤ 2"),
    ]


def _write_table(path: Path) -> None:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS // 10, FEATURES)).round(4)).add_prefix("x")
    frame["class"] = random.choice(["fail", "pass"], len(frame))
    header, rows = frame.to_csv(index=False, lineterminator="\n").split("\n", 1)
    path.write_text(header + "\n" + rows * 10, encoding="utf-8")


def _read_dataset(path: Path) -> int:
    table = read_table(path)
    return len(to_dataset(table, guess_roles(table)).dataset)


def _read_frame(path: Path) -> int:
    return len(pd.read_csv(path))


READERS = {"neuronscope": _read_dataset, "pandas": _read_frame}


def _in_new_process(reader: str, path: Path) -> list[float]:
    """A process has one peak of memory, so each reader gets its own."""
    output = subprocess.check_output([sys.executable, __file__, reader, str(path)])
    return [float(figure) for figure in json.loads(output)]


def _peak_memory() -> int:
    # On Linux, getrusage would include the peak of the parent process.
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _time_and_memory(reader: str, path: Path) -> tuple[float, int]:
    """The best time, and how far the first read raises the peak above that of the imports."""
    before = _peak_memory()
    times, peaks = [], []
    for _repeat in range(REPEATS):
        start = time.perf_counter()
        if READERS[reader](path) != ROWS:
            raise RuntimeError(f"{reader} lost rows")
        times.append(time.perf_counter() - start)
        peaks.append(_peak_memory())
    return min(times), peaks[0] - before


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(_time_and_memory(sys.argv[1], Path(sys.argv[2]))))
    else:
        for what, ratio, target in measure():
            print(f"{what}: {ratio:.2f} (target {target})")
