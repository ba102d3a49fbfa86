"""`neuronscope debug` on 10,000 steps: the seconds beyond the program's own, over the 3 allowed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.common import Figure, best_times

ALLOWED = 3.0
DATA = """\
import numpy as np
X = np.random.normal(size=(100, 4))
y = (X @ [2, -1, 1, 0.5] + 0.5 * np.random.normal(size=100) > 0) * 1.0
"""
LISTS = """
X, y, w, b = X.tolist(), y.tolist(), [0.0] * 4, 0.0
for epoch in range(100):
    for x, target in zip(X, y):
        z = b
        for j in range(4):
            z += w[j] * x[j]
        error = target - (1 if z >= 0 else 0)
        for j in range(4):
            w[j] += 0.1 * error * x[j]
        b += 0.1 * error
"""
SHUFFLED = """
w, b = np.random.normal(size=4), 0.0
for epoch in range(100):
    for i in np.random.permutation(100):
        error = y[i] - 1 / (1 + np.exp(-(X[i] @ w + b)))
        w += 0.05 * error * X[i]
        b += 0.05 * error
"""
NETWORK = """
W1, b1, W2, b2 = np.random.normal(size=(4, 5)), np.zeros(5), np.random.normal(size=(5, 1)), np.zeros(1)
for epoch in range(10000):
    h = np.tanh(X @ W1 + b1)
    d2 = (1 / (1 + np.exp(-(h @ W2 + b2))) - y[:, None]) / 100
    d1 = d2 @ W2.T * (1 - h**2)
    W2 -= 0.1 * h.T @ d2
    b2 -= 0.1 * d2.sum(0)
    W1 -= 0.1 * X.T @ d1
    b1 -= 0.1 * d1.sum(0)
"""
PROGRAMS = {  # with the exit status of the true verdict
    "a perceptron in lists, with its notice": (LISTS, 0),
    "logistic regression, shuffled": (SHUFFLED, 0),
    "logistic regression with a slip": (SHUFFLED.replace("error * X[i]", "error"), 1),
    "a 4-5-1 network on whole batches": (NETWORK, 0),
    "a network with a slip": (NETWORK.replace(" * (1 - h**2)", ""), 1),
}


def run(status: int, *arguments: object) -> None:
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.py")
        for title, (text, status) in PROGRAMS.items():
            path.write_text(DATA + text, encoding="utf-8")
            runs = partial(run, 0, path), partial(run, status, "-m", "neuronscope", "debug", path)
            own, judged = best_times(runs, rounds=2)
            yield f"debug {title} ({own:.1f} s → {judged:.1f} s)", (judged - own) / ALLOWED, "at most 1"
