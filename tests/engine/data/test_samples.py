from dataclasses import replace

import pytest

from neuronscope.engine.data.samples import samples_from
from neuronscope.engine.errors import InputError
from tests.helpers import builtin


def test_a_text_value_is_spelled_as_freely_as_in_the_table_and_must_be_known():
    gate = builtin("and")
    problem = gate.with_data(replace(gate.data, features=("colour=blue", "colour=Dark Red"))).problem
    assert samples_from("colour,size\ndarkred,1\nBLUE,2", problem).tolist() == [[0, 1], [1, 0]]
    with pytest.raises(InputError, match="bleu"):
        samples_from("colour,size\nbleu,1\nblue,2", problem)


def test_a_very_long_number_is_refused_at_once():
    with pytest.raises(InputError):
        samples_from("1, " + "9" * 200_000, builtin("and").problem)
