import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.lessons.reading import FOLDER
from neuronscope.engine.teaching.lessons.writing import (
    page_tables,
    save_lesson,
    with_heading,
    with_order,
    with_page,
)
from tests.engine.teaching.homework.classroom import SOURCE, VOCABULARY

SOURCES = [
    SOURCE,
    (FOLDER / "02-perceptron.toml").read_text("utf-8"),
    'title = "t"\npage = [{ title = "a", text = "b" }, { title = "c", text = "d" }]',
    'title = "t"\n[[page]]\ntitle = "a"\n[page.setup]\ndata = "or"\n[[page.choices]]\nen = "x"\n'
    '[[page]]\ntext = """\n[[page]]\n"""',
]
TEXTS = st.text(alphabet="a가 \n\r\t\"'\\#\x1b", max_size=8)
TABLES = st.dictionaries(
    st.sampled_from(["en", "ko", "data", "rows"]), TEXTS | st.just("0,1\n" * 40), min_size=1
)
VALUES = TEXTS | TABLES | st.lists(TABLES, min_size=1, max_size=2) | st.lists(st.floats(-9, 9), max_size=2)
PAGES = st.dictionaries(st.sampled_from(["title", "text", "setup", "choices", "points"]), VALUES, min_size=1)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(SOURCES), PAGES, PAGES, st.sampled_from([0, 1]))
def test_edits_read_back_as_they_were_given(source, added, changed, index):
    pages = [*page_tables(source), added]
    pages[index] = changed
    source = with_page(with_page(source, added), changed, index)
    source = with_heading(with_order(source, [-1, 1, 0]), {"summary": "s"})
    table = tomllib.loads(source)
    assert (table["page"], table["summary"]) == ([pages[-1], pages[1], pages[0]], "s")


def test_an_edit_keeps_what_was_written_by_hand():
    source = SOURCE.replace("tolerance = 0.005", "tolerance   = 5e-3  # generous")
    page = page_tables(source)[1]
    page["points"], page["setup"]["epochs"] = 7, 4
    expected = source.replace("points = 2", "points = 7").replace("epochs = 3", "epochs = 4")
    assert with_page(source, page, 1) == expected
    assert with_page(source, page).startswith(source)


def test_a_comment_above_a_page_moves_with_it():
    heading, one, two = (
        'title = "t"\n',
        '\n# one\n[[page]]\ntitle = "1"\n',
        '\n# two\n[[page]]\ntitle = "2"\n',
    )
    assert with_order(heading + one + two, [1, 0]) == heading + two + one
    assert with_order(heading + one + two, [1]) == heading + two


def test_a_faulty_lesson_leaves_the_old_file(tmp_path):
    save_lesson(SOURCE, path := tmp_path / "a.toml", VOCABULARY)
    with pytest.raises(InputError, match="page 4"):
        save_lesson(SOURCE.replace("0.0123", "5"), path, VOCABULARY)
    assert path.read_text("utf-8") == SOURCE
