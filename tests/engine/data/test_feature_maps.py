import numpy as np
from sklearn.preprocessing import PolynomialFeatures

from tests.helpers import experiment_of, overlapping


def test_a_degree_gives_scikit_learns_polynomial_features():
    experiment = overlapping(10, 3, degree=3)
    expected = PolynomialFeatures(3, include_bias=False).fit_transform(experiment.data.X)
    np.testing.assert_allclose(experiment.problem.train.X, expected)


def test_toggled_terms_are_named_and_not_doubled():
    problem = experiment_of([[2, 3], [0, 1]], [0, 1], degree=2, terms=("sin(x2)", "x1*x2")).problem
    assert problem.input_names[2:] == ("x₁²", "x₁·x₂", "x₂²", "sin(x₂)")
    assert problem.train.X[0].tolist() == [2, 3, 4, 6, 9, np.sin(3)]
