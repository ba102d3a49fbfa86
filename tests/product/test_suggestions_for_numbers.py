import numpy as np
import pytest

from neuronscope.engine.analysis.suggestions import in_words, suggest
from neuronscope.engine.runs.run import Run
from tests.helpers import regression_of

RANDOM = np.random.default_rng(0)
AREA, ROOMS = RANDOM.uniform(800, 4500, 47), RANDOM.integers(1, 6, 47)
PRICE = 140 * AREA + 9e4 + RANDOM.normal(0, 6e4, 47)


@pytest.mark.parametrize("model", ["linear", "network"])
def test_house_prices_come_near_least_squares_with_the_suggested_settings(model):
    plain = regression_of(np.column_stack([AREA, ROOMS]), PRICE, model=model)
    changes = suggest(plain).changes
    assert Run(plain.with_settings(**changes)).finish().train.r2 > 0.9 * np.corrcoef(AREA, PRICE)[0, 1] ** 2
    assert "scale the features" in in_words(changes)
