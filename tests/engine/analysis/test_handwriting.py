import numpy as np
import pytest

from neuronscope.engine.analysis.handwriting import Hand
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


def arc(x, y, across, down, start, end):
    turns = np.radians(np.linspace(start, end, 20))
    return list(zip(x + across * np.cos(turns), y - down * np.sin(turns), strict=True))


DIGITS = [
    [arc(3, 5, 3, 5, 90, 450)],
    [[(3.2, 0), (3, 10)]],
    [[*arc(3, 2.5, 2.6, 2.5, 160, -35), (0.5, 10), (6.5, 10)]],
    [[*arc(2.6, 2.4, 2.8, 2.4, 150, -90), *arc(2.8, 7.4, 3.2, 2.6, 90, -150)]],
    [[(3, 0), (0, 6.5), (7, 6.5)], [(5, 2), (4.5, 10)]],
    [[(6, 0), (1, 0), (0.7, 4.5), *arc(2.7, 7, 3, 3, 120, -140)]],
    [[(4.3, 0), (2, 2), *arc(3.2, 7.3, 3, 2.7, 160, 530)]],
    [[(0, 0), (6, 0), (2, 10)], [(1.5, 5), (6.5, 5)]],
    [arc(3, 2.4, 2.5, 2.4, 0, 360), arc(3, 7.4, 2.8, 2.6, 0, 360)],
    [[*arc(3, 2.6, 2.8, 2.6, 0, 360), (6, 7.5), (4.5, 9.8), (1, 9.8)]],
]


@pytest.mark.parametrize("model", ["softmax", "network"])
def test_drawn_digits_are_read(model):
    experiment = builtin("digits", model=model, scale="none", rate=0.001, hidden=(32,), epochs=10)
    run, hand = Run(experiment), Hand.of(experiment.data.X, 8)
    rows = np.array([hand.row(hand.picture(strokes)) for strokes in DIGITS])
    assert (run.at(run.end).model.respond(rows).predicted == np.arange(10)).sum() >= 9


def test_the_size_and_place_of_a_drawing_do_not_matter():
    hand = Hand.of(builtin("digits").data.X, 8)
    small = [[(0.7 + x / 50, 0.1 + y / 50) for x, y in stroke] for stroke in DIGITS[4]]
    np.testing.assert_allclose(hand.picture(small), hand.picture(DIGITS[4]), atol=1e-4)


def test_ink_follows_data_that_is_dark_on_white_and_centred_by_mass():
    source = Hand(
        28, 255, 0, 20, np.array([5.0, 20]), np.array([20.0, 20]), np.full(2, 14.5), np.ones(2), 2.6
    )
    rows = np.array([source.row(source.picture(strokes)) for strokes in DIGITS])
    hand = Hand.of(rows, 28)
    assert (hand.paper, hand.ink) == (255, 0) and hand.pen == pytest.approx(2.6, rel=0.15)
    ink = 255 - hand.row(hand.picture(DIGITS[7])).reshape(28, 28)
    assert np.average(np.arange(28), weights=ink.sum(axis=1)) == pytest.approx(14, abs=0.1)
    assert (ink.max(axis=1) > 128).sum() == 20


@pytest.mark.parametrize("strokes", [[[(0.5, 0.5)]], [[(0, 0.5), (1, 0.5)]]])
def test_a_dot_or_a_level_line_leaves_ink_even_beside_blank_data(strokes):
    for rows in (builtin("digits").data.X, np.zeros((3, 64))):
        assert 0 < Hand.of(rows, 8).picture(strokes).max() <= 1
