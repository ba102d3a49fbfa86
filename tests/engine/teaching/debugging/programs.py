"""Programs in many styles. In each slip, the first text is replaced by the second, and that line is wrong."""

DATA = """\
import math, random
import numpy as np
rng = np.random.default_rng(5)
X = rng.normal(size=(24, 3)).round(2) + 0.3
t = X @ [1.5, -2, 0.7] + 0.4 + 0.3 * rng.normal(size=24)
y = (t + rng.normal(size=24) > 0).astype(int)
kinds = np.digitize(t, [-1, 1])
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
"""

LISTS = """
rows = [[*x, label] for x, label in zip(X.tolist(), y.tolist())]
def predict(row, weights):
    total = weights[0]
    for j in range(len(row) - 1):
        total += weights[j + 1] * row[j]
    return 1 if total >= 0 else 0
def train(rows, rate):
    weights = [0.0] * 4
    for epoch in range(6):
        mistakes = 0
        for row in rows:
            error = row[-1] - predict(row, weights)
            mistakes += error != 0
            weights[0] += rate * error
            for j in range(3):
                weights[j + 1] += rate * error * row[j]
    return weights
train(rows, 0.1)
"""
ON_MISTAKES = """
names = np.array(["pass" if each else "fail" for each in y])
w, b = np.zeros(3), 0
for epoch in range(5):
    for i in rng.permutation(24):
        sign = 1 if names[i] == "pass" else -1
        if sign * (w @ X[i] + b) <= 0:
            w = w + sign * X[i]
            b = b + sign
"""
TRANSPOSED = """
def propagate(p, A, Y):
    out = sigmoid(p["w"].T @ A + p["b"])
    dw = A @ (out - Y).T / A.shape[1]
    db = np.sum(out - Y) / A.shape[1]
    return {"dw": dw, "db": db}
def update(p, grads, rate):
    w = p["w"] - rate * grads["dw"]
    b = p["b"] - rate * grads["db"]
    return {"w": w, "b": b}
A, Y = ((X - X.mean(0)) / X.std(0))[:18].T, y[None, :18]
p = {"w": np.zeros((3, 1)), "b": 0.0}
for i in range(40):
    p = update(p, propagate(p, A, Y), 0.5)
"""
SUMS = """
xs, ts = X[:, 0].tolist(), t.tolist()
m = c = 0
for epoch in range(30):
    gm = gc = 0
    for i in range(len(xs)):
        miss = m * xs[i] + c - ts[i]
        gm += 2 * miss * xs[i] / len(xs)
        gc += 2 * miss / len(xs)
    new_m = m - 0.05 * gm
    new_c = c - 0.05 * gc
    m, c = new_m, new_c
"""
RIDGE = """
class Ridge:
    def fit(self, X, y, rate=0.05, penalty=0.2):
        self.w, self.b = np.random.randn(3), 0.0
        for epoch in range(8):
            order = np.random.permutation(len(X))
            for start in range(0, len(X), 10):
                rows = order[start : start + 10]
                error = X[rows] @ self.w + self.b - y[rows]
                grad = X[rows].T @ error / len(rows) + penalty * self.w
                self.w -= rate * grad
                self.b -= rate * error.mean()
Ridge().fit(X, t)
"""
SOFTMAX = """
def softmax(z):
    e = np.exp(z - z.max())
    return e / e.sum(axis=1, keepdims=True)
design, W = np.c_[X, np.ones(24)], np.zeros((4, 3))
for epoch in range(30):
    P = softmax(design @ W)
    P[range(24), kinds] -= 1
    W -= 0.01 * design.T @ P
"""
NETWORK = """
W1, b1, W2, b2 = rng.normal(size=(4, 3)), np.zeros((4, 1)), rng.normal(size=(3, 4)), np.zeros((3, 1))
for epoch in range(4):
    for x, kind in zip(X, kinds):
        x, goal = x.reshape(3, 1), np.eye(3)[kind].reshape(3, 1)
        h = np.tanh(W1 @ x + b1)
        out = sigmoid(W2 @ h + b2)
        d2 = (out - goal) * out * (1 - out)
        d1 = W2.T @ d2 * (1 - h**2)
        W2 -= 0.3 * d2 @ h.T
        b2 -= 0.3 * d2
        W1 -= 0.3 * d1 @ x.T
        b1 -= 0.3 * d1
"""
NEURONS = """
random.seed(2)
net = [[{"w": [random.random() for _ in range(n + 1)]} for _ in range(k)] for n, k in ((3, 2), (2, 1))]
def forward(row):
    for layer in net:
        for unit in layer:
            unit["in"] = row
            unit["out"] = sigmoid(sum(w * x for w, x in zip(unit["w"], row)) + unit["w"][-1])
        row = [unit["out"] for unit in layer]
    return row[0]
for epoch in range(3):
    for row, goal in zip(X.tolist(), y.tolist()):
        out = forward(row)
        top = net[1][0]
        top["delta"] = (goal - out) * out * (1 - out)
        for j, unit in enumerate(net[0]):
            unit["delta"] = top["delta"] * top["w"][j] * unit["out"] * (1 - unit["out"])
        for unit in net[0] + net[1]:
            for j, x in enumerate(unit["in"]):
                unit["w"][j] += 0.5 * unit["delta"] * x
            unit["w"][-1] += 0.5 * unit["delta"]
"""
LOOSE_NETWORK = """
x1, x2, goal = 0.5, 0.9, 1.0
w1, w2, w3, w4, w5, w6, b1, b2, b3 = 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.15, 0.25, 0.35
for step in range(20):
    h1 = sigmoid(w1 * x1 + w2 * x2 + b1)
    h2 = sigmoid(w3 * x1 + w4 * x2 + b2)
    out = sigmoid(w5 * h1 + w6 * h2 + b3)
    d = (out - goal) * out * (1 - out)
    d1, d2 = d * w5 * h1 * (1 - h1), d * w6 * h2 * (1 - h2)
    w1, w2, b1 = w1 - 0.7 * d1 * x1, w2 - 0.7 * d1 * x2, b1 - 0.7 * d1
    w3, w4, b2 = w3 - 0.7 * d2 * x1, w4 - 0.7 * d2 * x2, b2 - 0.7 * d2
    w5, w6, b3 = w5 - 0.7 * d * h1, w6 - 0.7 * d * h2, b3 - 0.7 * d
"""
NUMERICAL = """
w, b = rng.normal(size=3), np.zeros(1)
def loss():
    a = sigmoid(X @ w + b)
    return -np.sum(y * np.log(a + 1e-7) + (1 - y) * np.log(1 - a + 1e-7))
def slopes(v):
    found = np.zeros_like(v)
    for j in range(v.size):
        old = v[j]
        v[j] = old + 1e-4
        above = loss()
        v[j] = old - 1e-4
        found[j] = (above - loss()) / 2e-4
        v[j] = old
    return found
for step in range(25):
    gw, gb = slopes(w), slopes(b)
    w -= 0.01 * gw
    b -= 0.01 * gb
"""
FRAME = """
import pandas as pd
table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(label=y)
w, b = np.zeros(3), 0.0
for epoch in range(2):
    for _, row in table.iterrows():
        x = row[["a", "b", "c"]].values
        error = row["label"] - sigmoid(x @ w + b)
        w += 0.1 * error * x
        b += 0.1 * error
"""
EARLY = """
X32, t32, w = X.astype("f"), t.astype("f"), np.zeros(3, "f")
last = math.inf
while True:
    error = X32 @ w - t32
    if last - (error**2).mean() < 1e-3:
        break
    last = (error**2).mean()
    w = w - np.float32(0.125) * (X32.T @ error) / 24
"""
PLAIN = """
w, b, rate = np.zeros(3), 0.0, 0.1
for epoch in range(5):
    for i in range(len(X)):
        z = X[i] @ w + b
        error = y[i] - sigmoid(z)
        w += rate * error * X[i]
        b += rate * error
"""
SIGNED = """
v = rng.normal(size=4) / 50
def total(x):
    return x @ v[:3] + v[3]
def guess(x):
    return 1 if total(x) > 0 else -1
for epoch in range(6):
    for x, label in zip(X, 2 * y - 1):
        step = 0.1 * (label - guess(x))
        v[:3] += step * x
        v[3] += step
"""
FROZEN_LAYER = """
W1, W2 = rng.normal(size=(3, 4)), rng.normal(size=4)
for epoch in range(30):
    h = np.tanh(X @ W1)
    W2 -= 0.01 * h.T @ (sigmoid(h @ W2) - y)
"""
HELPERS = """
def slope(a):
    return a * (1 - a)
def forward(A):
    z1 = A @ W1 + b1
    h = sigmoid(z1)
    return z1, h, sigmoid(h @ W2 + b2)
W1, b1, W2, b2, goal = rng.normal(size=(3, 3)), np.zeros(3), rng.normal(size=(3, 1)), np.zeros(1), y[:, None]
for epoch in range(12):
    z1, h, out = forward(X)
    d2 = (goal - out) * slope(out)
    back = d2 @ W2.T
    d1 = back * slope(h)
    W2 += 0.1 * h.T @ d2
    b2 += 0.1 * d2.sum(axis=0)
    W1 += 0.1 * X.T @ d1
    b1 += 0.1 * d1.sum(axis=0)
"""
NUMBERED = """
unit1, unit2, unit3 = rng.normal(size=4), rng.normal(size=4), rng.normal(size=3)
for epoch in range(3):
    for x, goal in zip(np.c_[X, np.ones(24)], y):
        h = np.array([sigmoid(unit1 @ x), sigmoid(unit2 @ x), 1])
        d = goal - sigmoid(unit3 @ h)
        unit1 += 0.3 * d * unit3[0] * h[0] * (1 - h[0]) * x
        unit2 += 0.3 * d * unit3[1] * h[1] * (1 - h[1]) * x
        unit3 += 0.3 * d * h
"""
WHOLE_SET = """
design, theta = np.c_[np.ones(24), X], np.zeros(4)
for epoch in range(20):
    guess = design @ theta
    error = guess - t
    cost = error @ error / 24
    grad = design.T @ error / 24
    theta = theta - 0.05 * grad
"""
GATE = """
def fires(s):
    if s > 0:
        return 1
    return 0
w, b = np.zeros(2), 0.0
for epoch in range(8):
    for x, goal in zip(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 1]):
        s = x @ w + b
        change = 0.1 * (goal - fires(s))
        w += change * x
        b += change
"""
NO_BIAS = """
w, rate = rng.normal(size=3) / 3, 0.1
for epoch in range(5):
    for i in range(len(X)):
        z = X[i] @ w
        w += rate * (y[i] - sigmoid(z)) * X[i]
"""
MASKED = """
W1, W2, goal = rng.normal(size=(3, 4)), rng.normal(size=(4, 1)), t[:, None]
for epoch in range(12):
    h = np.maximum(X @ W1, 0)
    d2 = (h @ W2 - goal) / 24
    d1 = d2 @ W2.T
    d1[h <= 0] = 0
    W2 -= 0.05 * h.T @ d2
    W1 -= 0.05 * X.T @ d1
"""
PINNED = """
design, goal, V, W = np.c_[X, np.ones(24)], y[:, None], rng.normal(size=(4, 4)), rng.normal(size=(4, 1))
for epoch in range(12):
    h = sigmoid(design @ V)
    h[:, 0] = 1
    d2 = goal - sigmoid(h @ W)
    d1 = d2 @ W.T * h * (1 - h)
    W += 0.05 * h.T @ d2
    V += 0.05 * design.T @ d1
"""
BY_PLACE = """
def gather(u, v, goal):
    miss = w[0] + w[1] * u + w[2] * v - goal
    g[0] += miss
    g[1] += miss * u
    g[2] += miss * v
w, us, vs = [0.1, 0.2, 0.3], X[:, 0].tolist(), X[:, 1].tolist()
for epoch in range(10):
    g = [0, 0, 0]
    for i in range(24):
        gather(us[i], vs[i], t[i])
    w[0] -= 0.01 * g[0]
    w[1] -= 0.01 * g[1]
    w[2] -= 0.01 * g[2]
"""
UNTIL_DONE = """
def moved(v, wrongs):
    v = v + 0.5 * wrongs @ design
    return v
design, w, missed, turn = np.c_[np.ones(24), X], np.zeros(4), 1, 0
while missed > 0 and turn < 15:
    z = design @ w
    fired = np.where(z > 0, 1, 0)
    errors = y - fired
    w = moved(w, errors)
    missed = np.abs(errors).sum()
    turn += 1
"""
CLASSES = """
def slopes(out, goal):
    miss = out - goal
    gW = X.T @ miss / 24
    gb = miss.sum(axis=0) / 24
    return gW, gb
W, b, onehot = np.zeros((3, 3)), np.zeros(3), np.eye(3)[kinds]
for epoch in range(15):
    z = X @ W + b
    P = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
    dW, db = slopes(P, onehot)
    W -= 0.3 * dW
    b -= 0.3 * db
"""
PENALISED = """
theta = rng.normal(size=3)
for epoch in range(20):
    grad = X.T @ (sigmoid(X @ theta) - y) / 24
    grad += 0.1 * theta
    theta -= 0.5 * grad
"""
BUNDLED = """
def slopes(w, b):
    out = sigmoid(X @ w + b)
    miss = out - y
    return X.T @ miss / 24, miss.mean()
w, b = np.zeros(3), 0.0
for epoch in range(20):
    dw, db = slopes(w, b)
    w -= 0.5 * dw
    b -= 0.5 * db
"""
LATE_BIAS = """
def softmax(z, axis):
    return np.exp(z) / np.exp(z).sum(axis=axis, keepdims=True)
W, b, onehot = rng.normal(size=(3, 3)), rng.normal(size=3), np.eye(3)[kinds]
for epoch in range(15):
    products = X @ W
    z = products + b
    miss = softmax(z, 1) - onehot
    W -= 0.3 * X.T @ miss / 24
    b -= 0.3 * miss.mean(axis=0)
"""
CLOSURE = """
A, goal = X - X.mean(axis=0), t - t.mean()
def train(penalty):
    w, b = np.ones(3), 0.5
    def predict(rows):
        return rows @ w + b
    for epoch in range(30):
        error = predict(A) - goal
        dw = A.T @ error / 24 + penalty * w
        db = error.mean()
        w -= 0.05 * dw
        b -= 0.05 * db
train(0.1)
"""
CALLED = """
squash = lambda z: 1 / (1 + np.exp(-z) )
class Unit:
    def __init__(self):
        self.w, self.b, self.fire = np.zeros(3), 0.0, squash
    def __call__(self, rows):
        return self.fire(rows @ self.w + self.b)
    def fit(self):
        for epoch in range(20):
            out = self(X)
            dw = X.T @ (out - y) / 24
            db = np.mean(out - y)
            self.w -= 0.5 * dw
            self.b -= 0.5 * db
Unit().fit()
"""
OBJECTS = """
class Unit:
    def __init__(self):
        self.p, self.q, self.b = rng.normal(size=3).tolist()
one, two, top, u, v = Unit(), Unit(), Unit(), X[:, 0].copy(), X[:, 1].copy()
for epoch in range(15):
    h1 = sigmoid(one.p * u + one.q * v + one.b)
    h2 = sigmoid(two.p * u + two.q * v + two.b)
    d = sigmoid(top.p * h1 + top.q * h2 + top.b) - y
    back1 = d * top.p
    back2 = d * top.q
    d1 = back1 * h1 * (1 - h1)
    d2 = back2 * h2 * (1 - h2)
    top.p -= 0.5 * np.mean(d * h1)
    top.q -= 0.5 * np.mean(d * h2)
    top.b -= 0.5 * np.mean(d)
    one.p -= 0.5 * np.mean(d1 * u)
    one.q -= 0.5 * np.mean(d1 * v)
    one.b -= 0.5 * np.mean(d1)
    two.p -= 0.5 * np.mean(d2 * u)
    two.q -= 0.5 * np.mean(d2 * v)
    two.b -= 0.5 * np.mean(d2)
"""
RESHUFFLED = """
w, b = np.zeros(3), 0.0
for epoch in range(5):
    order = rng.permutation(24)
    rows = X[order]
    goals = y[order]
    for x, goal in zip(rows, goals):
        error = goal - sigmoid(x @ w + b)
        w += 0.1 * error * x
        b += 0.1 * error
"""
WITH_SIZE = """
def descend(m, c):
    miss = m * u + c - t
    gm, gc = np.mean(miss * u), np.mean(miss)
    return m - 0.1 * gm, c - 0.1 * gc, math.hypot(gm, gc)
u, m, c, size = X[:, 0].copy(), 0.0, 0.0, 1.0
while size > 0.01:
    m, c, size = descend(m, c)
"""
LAST_ROW_ONLY = """
rows, goals, w = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 0, 0, 1]), np.array([-0.1, 0.3])
for epoch in range(4):
    for x, goal in zip(rows, goals):
        z = x @ w
        error = goal - (1 if z >= 1 else 0)
        w += 0.2 * error * x
"""
LOOSE_GATE = """
us, vs, goals, p, q, level = [0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 1], 0.5, 0.05, 0.3
for epoch in range(5):
    for i in range(4):
        z = us[i] * p + vs[i] * q - level
        error = goals[i] - (1 if z > 0 else 0)
        p += 0.1 * us[i] * error
        q += 0.1 * vs[i] * error
"""
BIPOLAR = """
def squash(z):
    return 2 / (1 + np.exp(-z)) - 1
def slope(a):
    return (1 + a) * (1 - a) / 2
V, W, goal = rng.normal(size=(3, 4)), rng.normal(size=(4, 1)), 2 * y[:, None] - 1
for epoch in range(12):
    h = squash(X @ V)
    out = squash(h @ W)
    miss = goal - out
    d2 = miss * slope(out)
    d1 = d2 @ W.T * slope(h)
    W += 0.1 * h.T @ d2
    V += 0.1 * X.T @ d1
"""
LOOSE_TORCH = """
import torch
u, v, goals = (torch.tensor(each).float() for each in (X[:, 0], X[:, 1], t))
p, q, b = (torch.zeros(1, requires_grad=True) for each in range(3))
for step in range(20):
    out = u * p + v * q + b
    loss = ((out - goals) ** 2).mean()
    loss.backward()
    with torch.no_grad():
        p -= 0.05 * p.grad
        q -= 0.05 * q.grad
        b -= 0.05 * b.grad
    p.grad.zero_()
    q.grad.zero_()
    b.grad.zero_()
"""
LOOSE_TORCH_SLIPS = [
    ("v * q", "u * q", "wrong-term"),
    ("q.grad.zero_()", "p.grad.zero_()", "gradients-not-cleared"),
    ("loss.backward()", "out.mean().backward()", "loss-formula"),
]
LAYERS = """
import torch
inputs, goals = torch.tensor(X).float(), torch.tensor(t).float()[:, None]
first, last = torch.nn.Linear(3, 2), torch.nn.Linear(2, 1)
optimiser = torch.optim.SGD([*first.parameters(), *last.parameters()], lr=0.05)
for step in range(20):
    h = torch.tanh(first(inputs))
    out = last(h)
    loss = ((out - goals) ** 2).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
"""
LAYERS_SLIPS = [
    ("((out - goals) ** 2).mean()", "(out - goals).mean() ** 2", "loss-formula"),
    ("*first.parameters(), ", "", "hidden-not-updated"),
    ("optimiser.zero_grad()", "# optimiser.zero_grad()", "gradients-not-cleared"),
    ("optimiser.step()", "optimiser.step", None),
    ("[*first.parameters(), *last.parameters()]", "torch.nn.Linear(3, 2).parameters()", None),
]
TORCH = """
import torch
inputs, goals = torch.tensor(X, dtype=torch.float32), torch.tensor(t, dtype=torch.float32)[:, None]
w, b = torch.zeros(3, 1, requires_grad=True), torch.zeros(1, requires_grad=True)
for step in range(30):
    ((inputs @ w + b - goals) ** 2).mean().backward()
    with torch.no_grad():
        for p in (w, b):
            p -= 0.05 * p.grad
            p.grad.zero_()
"""
UNUSED_BIAS = """
import torch
inputs, goals = torch.tensor(X), torch.tensor(t)
w, b = (torch.zeros(size, dtype=torch.float64, requires_grad=True) for size in (3, 1))
optimiser = torch.optim.SGD([w, b], lr=0.05)
for step in range(30):
    loss = ((inputs @ w - goals) ** 2).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
"""

RIGHT = {
    "lists": (LISTS, {"model": "perceptron", "rate": 0.1, "order": "fixed", "convention": "zero-one"}),
    "on mistakes": (
        ON_MISTAKES,
        {"model": "perceptron", "rate": 1, "order": "shuffled", "convention": "margin"},
    ),
    "transposed": (TRANSPOSED, {"model": "logistic", "rate": 0.5, "batch": 0}),
    "sums": (SUMS, {"model": "linear", "rate": 0.05, "half": False}),
    "ridge": (RIDGE, {"model": "linear", "rate": 0.05, "l2": 0.2, "batch": 10, "order": "shuffled"}),
    "softmax": (SOFTMAX, {"model": "softmax", "rate": 0.01, "reduce": "sum"}),
    "network": (NETWORK, {"model": "network", "rate": 0.3, "hidden": (4,), "activation": "tanh"}),
    "neurons": (NEURONS, {"model": "network", "rate": 0.5, "hidden": (2,), "loss": "squared"}),
    "loose network": (LOOSE_NETWORK, {"model": "network", "rate": 0.7, "hidden": (2,)}),
    "numerical": (NUMERICAL, {"model": "logistic", "rate": 0.01, "reduce": "sum"}),
    "frame": (FRAME, {"model": "logistic", "rate": 0.1}),
    "numbered": (NUMBERED, {"model": "network", "rate": 0.3, "hidden": (2,)}),
    "a hidden 1": (PINNED, {"model": "network", "rate": 0.05, "hidden": (3,)}),
    "until done": (UNTIL_DONE, {"model": "perceptron", "rate": 0.5}),
    "classes": (CLASSES, {"model": "softmax", "rate": 0.3}),
    "closure": (CLOSURE, {"model": "linear", "rate": 0.05, "l2": 0.1}),
    "called": (CALLED, {"model": "logistic", "rate": 0.5}),
    "objects": (OBJECTS, {"model": "network", "rate": 0.5, "hidden": (2,)}),
    "with its gradient's size": (WITH_SIZE, {"model": "linear", "rate": 0.1}),
    "early": (EARLY, {"model": "linear", "rate": 0.125, "bias": False}),
}
SLIPS = [
    (LISTS, "error * row[j]", "error", "input-forgotten"),
    (LISTS, "total += weights[j + 1]", "total += weights[j]", "wrong-term"),
    (LISTS, "row[-1] - predict(row, weights)", "predict(row, weights) - row[-1]", "update-sign"),
    (ON_MISTAKES, "b = b + sign", "b = b - sign", "update-sign"),
    (TRANSPOSED, "np.sum(out - Y) / A.shape[1]", "np.sum(out - Y)", "uneven-rate"),
    (TRANSPOSED, "np.exp(-z)", "np.exp(z)", "sigmoid-sign"),
    (SUMS, "2 * miss * xs[i]", "2 * miss", "input-forgotten"),
    (RIDGE, "+ penalty * self.w", "- penalty * self.w", "penalty-sign"),
    (SOFTMAX, "e.sum(axis=1", "e.sum(axis=0", "softmax-formula"),
    (NETWORK, " * (1 - h**2)", "", "slope-forgotten"),
    (NETWORK, "b1 -= 0.3 * d1", "b1 += 0.3 * d1", "update-sign"),
    (PLAIN, "X[i] @ w + b", "X[i] @ w", "bias-not-in-sum"),
    (PLAIN, "b += rate * error", "b + rate * error", "bias-not-updated"),
    (PLAIN, "w += rate", "w = rate", "overwritten"),
    (PLAIN, "b += rate * error", "b += error", "uneven-rate"),
    (PLAIN, "range(len(X))", "range(1, len(X))", "rows-left-out"),
    (PLAIN, "    for i in", "    w = np.zeros(3)\n    for i in", "weights-reset"),
    (PLAIN, "b += rate * error", "b += rate * error * error * X[i][1]", None),
    (PLAIN, "sigmoid(z)\n        w", "sigmoid(-z)\n        w", "sigmoid-sign"),
    (PLAIN, "X[i] @ w + b", "X[i] @ (w + b)", "wrong-term"),
    (PLAIN, "1 / (1 + np.exp(-z))", "1 / (2 + np.exp(-z))", None),
    (LISTS, "range(len(row) - 1)", "range(len(row) - 2)", "wrong-term"),
    (LISTS, "range(3)", "range(2)", "weight-not-updated"),
    (SUMS, "range(len(xs))", "range(1, len(xs))", "rows-left-out"),
    (SUMS, "xs[i] + c", "xs[i] - c", "update-sign"),
    (TRANSPOSED, 'rate * grads["db"]', 'grads["db"]', "uneven-rate"),
    (ON_MISTAKES, "sign * (w @ X[i] + b)", "w @ X[i] + b", "test-without-target"),
    (LISTS, "total >= 0", "total < 0", "test-reversed"),
    (HELPERS, "slope(h)", "slope(z1)", "slope-argument"),
    (HELPERS, "a * (1 - a)", "a * (1 + a)", "slope-formula"),
    (HELPERS, "back * slope(h)", "back", "slope-forgotten"),
    (HELPERS, "X.T @ d1", "X.T @ back", "slope-forgotten"),
    (HELPERS, "A @ W1 + b1", "A @ W1", "bias-not-in-sum"),
    (HELPERS, "A @ W1", "A @ W1.T", "transposed"),
    (HELPERS, "sigmoid(h @ W2", "sigmoid(z1 @ W2", "activation-forgotten"),
    (WHOLE_SET, "guess - t", "t - guess", "update-sign"),
    (WHOLE_SET, "theta - 0.05", "theta + 0.05", "update-sign"),
    (WHOLE_SET, "0.05 * grad", "0.05 * grad[0]", "input-forgotten"),
    (GATE, "b += change", "b = change", "overwritten"),
    (GATE, "x @ w + b", "x @ w", "bias-not-in-sum"),
    (GATE, "x @ w + b", "x @ w[::-1] + b", "wrong-term"),
    (ON_MISTAKES, "@ X[i] + b", "@ X[i]", "bias-not-in-sum"),
    (LISTS, "row[-1] - predict", "row[-1] + predict", None),
    (PLAIN, "X[i] @ w + b", "X[i] @ w[::-1] + b", None),
    (MASKED, "h <= 0", "h > 0", "slope-formula"),
    (SOFTMAX, "kinds] -= 1", "kinds] += 1", "error-added"),
    (LISTS, "total = weights[0]", "total = 0", "bias-not-in-sum"),
    (GATE, "s > 0", "s < 0", "test-reversed"),
    (GATE, "goal - fires(s)", "fires(s) - goal", "update-sign"),
    (BY_PLACE, "miss * v", "miss * u", "wrong-input"),
    (BY_PLACE, "range(24)", "range(1, 24)", "rows-left-out"),
    (UNTIL_DONE, "v + 0.5", "0.5", "overwritten"),
    (UNTIL_DONE, "1, 0)", "0, 1)", "test-reversed"),
    (CLASSES, "miss.sum(axis=0)", "miss.sum()", "bias-not-updated"),
    (CLASSES, "X.T @ miss / 24", "X.T @ miss / 3", "uneven-rate"),
    (CLASSES, "X.T @ miss", "X.T @ goal", "target-as-error"),
    (CLASSES, "slopes(P,", "slopes(z,", "other-model"),
    (PLAIN, "1 / (1 + np.exp(-z))", "1 / (1 - np.exp(-z))", None),
    (PINNED, "h * (1 - h)", "h * (1 + h)", "slope-formula"),
    (PINNED, "design.T @ d1", "design.T @ (d2 @ W.T)", None),
    (PENALISED, "grad += 0.1 * theta", "grad[1:] = 0.1 * theta[1:]", "weight-not-updated"),
    (LISTS, "rate * error * row[j]", "rate * mistakes * row[j]", None),
    (LISTS, "weights[0] += rate * error", "weights[0] += rate * row[-1]", "target-as-error"),
    (GATE, "b += change", "b += 0.1 * goal", None),
    (PLAIN, "b += rate * error", "# b += rate * error", "bias-not-updated"),
    (LATE_BIAS, "miss.mean(axis=0)", "miss[0]", None),
    (BUNDLED, "miss.mean()", "miss.sum()", "uneven-rate"),
    (BUNDLED, "X.T @ miss", "X.T @ out", "output-as-error"),
    (HELPERS, "d1 = back *", "d1 = d2 *", "sent-back"),
    (LATE_BIAS, "softmax(z, 1)", "softmax(z, 0)", "softmax-formula"),
    (CLOSURE, "error.mean()", "(error**2).mean()", "error-unsigned"),
    (CLOSURE, "+ penalty * w", "- penalty * w", "penalty-sign"),
    (CALLED, "np.exp(-z) )", "np.exp(z) )", "sigmoid-sign"),
    (CALLED, "np.mean(out - y)", "np.mean(out)", "output-as-error"),
    (OBJECTS, "d * top.q", "d * top.p", None),
    (OBJECTS, "np.mean(d1 * v)", "np.mean(d1)", "input-forgotten"),
    (RESHUFFLED, "y[order]", "y", "shuffled-alone"),
    (RESHUFFLED, "X[order]", "X", "shuffled-alone"),
    (CLASSES, "miss.sum(axis=0)", "miss.sum(axis=1)[:3]", "bias-not-updated"),
    (SUMS, "m * xs[i]", "m * xs[i - 1]", None),
    (NETWORK, "W2 @ h + b2", "W2 @ h - b2", "wrong-term"),
    ("X[0], y[0] = X[9], y[9]" + PLAIN, "range(len(X))", "range(1, len(X))", "rows-left-out"),
    (PLAIN, "range(len(X))", "range(len(w))", "rows-left-out"),
    (LAST_ROW_ONLY, "z >= 1", "z < 1", "test-reversed"),
    (WHOLE_SET.replace("    grad =", "    print(cost)\n    grad ="), "0.05 * grad", "0.05 * cost", None),
    (RIDGE, "self.w -= rate", "self.w = rate", "overwritten"),
    (RIDGE, "self.w -= rate", "self.w = -rate", "overwritten"),
    (RIDGE, "self.b -= rate", "self.b = -rate", "overwritten"),
    (RIDGE, "rate * grad", "grad", "uneven-rate"),
    (RIDGE.replace("self", "me"), "me.w + me.b", "me.w", "bias-not-in-sum"),
    (CALLED, "(out - y) / 24", "(out - y)", "uneven-rate"),
    (SIGNED, "label - guess", "label + guess", "error-added"),
    (SIGNED, "(x) > 0", "(x) < 0", "test-reversed"),
]
# None of these is a slip, and none is a known rule on all the rows.
UNKNOWN = [
    (PLAIN, "y[i] - sigmoid(z)", "np.sign(t[i] - z)"),
    (PLAIN, "y[i] - sigmoid(z)", "(y[i] - sigmoid(z)) * (3 if y[i] else 1)"),
    (PLAIN, "rate * error * X[i]", "rate * np.clip(error * X[i], -0.2, 0.2)"),
    (PLAIN, "b += rate", "b += 0.01"),
    (PLAIN, "X[i] @ w + b", "3 * X[i] @ w + b"),
    (PLAIN, "X[i] @ w + b", "X[i] @ w + b + 0.5"),
    (GATE, "x @ w + b", "x @ w + 2 * b"),
    (PLAIN, "range(len(X))", "range(12)"),
    (PLAIN, "y[i] - sigmoid(z)", "np.sign(t[i] + 3 - z)"),
    *(
        (NO_BIAS, "(y[i] - sigmoid(z))", other)
        for other in (
            "(t[i] - z) / (X[i] @ X[i])",
            "(1 + y[i]) * (y[i] - sigmoid(z))",
            "(2 * y[i] - 1) * np.exp((1 - 2 * y[i]) * z) / 2",
            "(kinds[i] - np.exp(z)) / 24",
            "(0.9 * y[i] + 0.05 - sigmoid(z))",
        )
    ),
]
