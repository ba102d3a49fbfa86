"""A student's program for the check to debug. It uses each library that the installer promises."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.preprocessing import StandardScaler

table = pd.read_csv("성적 표.csv", encoding="cp949")
X = StandardScaler().fit_transform(table[["공부", "수면"]])
y = (table["결과"] == "합격").to_numpy(dtype=float)

w, b, rate, losses = np.zeros(2), 0.0, 0.1, []
for _epoch in range(10):
    for x, target in zip(X, y, strict=True):
        error = target - 1 / (1 + np.exp(-(x @ w + b)))
        w += rate * error * x
        b += rate * error
        losses.append(error**2)

print("가중치", w, b)
sns.lineplot(losses)
plt.savefig("손실.png")
plt.show()
