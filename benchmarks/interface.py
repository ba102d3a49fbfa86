"""`ns.train` from arrays, beside `SGDClassifier.fit` on the same arrays and the command on their file."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import SGDClassifier

import neuronscope as ns
from benchmarks.common import Figure, best_times, overlapping

SIZES = (200, 2, 20), (10_000, 20, 20), (1_000_000, 10, 5), (20_000, 784, 5)  # rows, features, epochs
PLAIN = {"penalty": None, "learning_rate": "constant", "eta0": 0.01, "tol": None, "shuffle": False}
PROGRAM = """import numpy, neuronscope as ns
data = numpy.load("data.npz")
print(ns.train(data["X"], data["y"], model="logistic", rate=0.01, epochs={epochs}))"""


def measure() -> Iterator[Figure]:
    for rows, features, epochs in SIZES:
        data, size = overlapping(rows, features), f"{rows:,} × {features}, {epochs} epochs"
        train = partial(ns.train, data.X, data.y, model="logistic", rate=0.01, epochs=epochs)
        fit = partial(SGDClassifier(loss="log_loss", max_iter=epochs, **PLAIN).fit, data.X, data.y)
        if rows < 1000:
            train(epochs=10_000)  # or so small a run would not load the compiled loop
        ours, theirs = best_times([train, fit], rounds=4)
        yield f"ns.train, {size}: time over SGDClassifier.fit", ours / theirs, "≤ 2"
        with tempfile.TemporaryDirectory() as folder:
            np.savez(Path(folder, "data.npz"), X=data.X, y=data.y)
            command = f"-m neuronscope train data.npz --model logistic --rate 0.01 --epochs {epochs}"
            launch = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
            programs = ["-c", PROGRAM.format(epochs=epochs)], command.split()
            ours, theirs = best_times([partial(launch, [sys.executable, *p]) for p in programs], rounds=2)
        yield f"  a new process, {size}: time over the command", ours / theirs, "≤ 1.2"
