import pytest

from neuronscope.engine.data.samples import samples_from
from neuronscope.engine.errors import InputError
from neuronscope.engine.models.parsing import as_typed, parse_number, parse_start
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.starts import Start
from tests.helpers import builtin


def network():
    return Start(builtin("xor", model="network", hidden=(2,), init="zeros").learner())


@pytest.mark.parametrize("text", ["1/118", " 1 / 118", "−1/−118", "0.5/59"])
def test_a_fraction_is_a_number_wherever_one_is_typed(text):
    assert parse_number(text) == Settings(rate="1/118").rate == 1 / 118
    assert parse_start(f"{text}, 2") == Settings(init=["1/118", 2]).init == (1 / 118, 2)
    assert as_typed(parse_number(text)) == "1/118"
    assert samples_from("1/4, -3/2\n2, 1/8", builtin("and").problem).tolist() == [[0.25, -1.5], [2, 0.125]]


@pytest.mark.parametrize("text", ["1/0", "1/", "/2", "1/2/3", "1 1/2", "1½", "1e300/1e-300"])
def test_what_is_no_plain_fraction_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    ["1\t2\t3\r\n4\t5\t6\r\n", "[[1, 2, 3], [4, 5, 6]]", "[[1. 2. 3.]\n [4. 5. 6.]]", "1 2 3 4 5 12/2"],
)
def test_a_pasted_layer_lands_in_the_order_of_the_start(text):
    start = network()
    start.paste(text, start.grids[0], 0, 0)
    start.paste("7, 8", start.grids[1], 0, 1)
    assert start.values.tolist() == [1, 2, 3, 4, 5, 6, 0, 7, 8]


@pytest.mark.parametrize(
    ("text", "why"), [("1 2\n3 4\n5 6", "3 × 2"), ("1 2\n3", "as many"), ("w b", "not a")]
)
def test_a_block_that_does_not_fit_changes_nothing(text, why):
    start = network()
    with pytest.raises(InputError, match=why):
        start.paste(text, start.grids[0], 0, 0)
    assert not start.values.any()


def test_softmax_has_a_row_for_each_class():
    (grid,) = Start(builtin("iris", model="softmax").learner()).grids
    assert grid.rows == ["setosa", "versicolor", "virginica"]
    assert grid.columns[0].startswith("x₁ ") and grid.columns[-1] == "b"
