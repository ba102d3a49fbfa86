from functools import partial

import pytest

from neuronscope.engine.data.tables import read_table
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.reading_weights import apply_weights
from neuronscope.engine.files import check_targets, write_bytes
from neuronscope.engine.launching.source import read_source
from neuronscope.engine.runs.saving import load
from neuronscope.engine.teaching.homework.collecting import collect
from tests.helpers import builtin

USES = [
    read_table,
    load,
    read_source,
    partial(write_bytes, content=b""),
    lambda path: check_targets([path]),
    lambda path: apply_weights(path, builtin("and")),
    lambda path: list(collect(path)),
]


@pytest.mark.parametrize("use", USES)
def test_a_name_that_no_file_can_have_is_refused_in_words(tmp_path, use):
    with pytest.raises(InputError, match=r"No file can have the name .*a\\x00b"):
        use(tmp_path / "a\0b")
