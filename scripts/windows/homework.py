"""A student's program for the check to debug. On a busy Wine, larger imports would use up its 30 seconds."""

import numpy as np

table = np.loadtxt("성적 표.csv", dtype=str, delimiter=",", skiprows=1, encoding="cp949")
X = table[:, :2].astype(float)
y = (table[:, 2] == "합격").astype(float)

w, b, rate = np.zeros(2), 0.0, 0.1
for _epoch in range(10):
    for x, target in zip(X, y, strict=True):
        error = target - 1 / (1 + np.exp(-(x @ w + b)))
        w += rate * error * x
        b += rate * error

print("가중치", w, b)
