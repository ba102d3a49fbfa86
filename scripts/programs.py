"""Students' programs, made up, for the pictures and the tests of the window."""

LINE_FIT = '''\
"""Marks against hours of study."""

hours = [1, 2, 3, 4, 5, 6]
marks = [3.1, 3.9, 5.2, 5.8, 7.1, 7.7]
w, b, rate = 0.0, 1.0, 0.02

for epoch in range(20):
    for x, y in zip(hours, marks):
        error = y - (w * x + b)
        w += rate * error * x
        b += rate * error
    print("epoch", epoch, "error", round(error, 3))
'''
WRONG_BIAS = LINE_FIT.replace("b += rate * error", "b -= rate * error")
CRASHING = LINE_FIT + "    left = 1 / (3 - epoch)\n"
UNREADABLE = LINE_FIT.replace("range(20):", "range(20)")
TWO_MODELS = '''\
"""One perceptron for AND, and one for XOR."""


def train(rows):
    w = [0.0, 0.0]
    b = 0.0
    for epoch in range(12):
        for x1, x2, y in rows:
            guess = 1 if w[0] * x1 + w[1] * x2 + b >= 0 else 0
            w[0] += 0.5 * (y - guess) * x1
            w[1] += 0.5 * (y - guess) * x2
            b += 0.5 * (y - guess)
    return w, b


print(train([(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)]))
print(train([(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]))
'''
