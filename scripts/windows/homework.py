"""A student's program for the check to debug."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

table = pd.read_csv("성적 표.csv", encoding="cp949")
X = table[["공부", "수면"]].to_numpy(dtype=float)
y = (table["결과"] == "합격").to_numpy(dtype=float)

w, b, rate, losses = np.zeros(2), 0.0, 0.1, []
for _epoch in range(10):
    for x, target in zip(X, y, strict=True):
        error = target - 1 / (1 + np.exp(-(x @ w + b)))
        w += rate * error * x
        b += rate * error
        losses.append(error**2)

print("가중치", w, b)
plt.plot(losses)
plt.savefig("손실.png")
plt.show()
