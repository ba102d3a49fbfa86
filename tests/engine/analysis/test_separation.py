import itertools

import numpy as np
import pytest
from sklearn.svm import SVC

from neuronscope.engine.analysis.separation import is_separable, maximum_margin

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


def split_by_a_plane(rows, inputs, gap=0.0):
    random = np.random.default_rng(inputs)
    X = random.normal(size=(rows, inputs))
    z = X @ random.normal(size=inputs) + 0.3
    return X[abs(z) > gap], (z[abs(z) > gap] > 0).astype(int)


def test_a_line_serves_every_gate_but_xor_and_its_negation():
    failing = [y for y in itertools.product((0, 1), repeat=4) if not is_separable(CORNERS, np.array(y))]
    assert failing == [(0, 1, 1, 0), (1, 0, 0, 1)]


def test_and_needs_a_bias():
    assert is_separable(CORNERS, np.array([0, 0, 0, 1]), bias=False) is False


@pytest.mark.parametrize("inputs", [1, 2, 30])
def test_one_row_in_ten_thousand_decides(inputs):
    X, y = split_by_a_plane(10_000, inputs)
    X = X * np.logspace(-6, 6, inputs) + 5 * np.logspace(-6, 6, inputs)
    assert is_separable(X, y) is True
    inside = X[y == 1].mean(axis=0)
    assert is_separable(np.vstack([X, inside]), np.append(y, 0)) is False


def test_the_widest_line_of_a_worked_example():
    line = maximum_margin(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, 0]))
    assert [*line.weights, line.bias] == pytest.approx([0.5, 0.5, -2])


@pytest.mark.parametrize("inputs", [1, 2, 10])
def test_the_widest_line_is_that_of_a_hard_margin_svm(inputs):
    X, y = split_by_a_plane(300, inputs, gap=0.2)
    line, svm = maximum_margin(X, y), SVC(kernel="linear", C=1e8, tol=1e-9).fit(X, y)
    assert [*line.weights, line.bias] == pytest.approx([*svm.coef_[0], *svm.intercept_], abs=1e-3)


def test_mixed_classes_have_no_margin():
    assert maximum_margin(CORNERS, np.array([0, 1, 1, 0])) is None
