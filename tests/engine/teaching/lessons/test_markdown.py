import time

from neuronscope.engine.teaching.lessons.markdown import Block, blocks


def test_an_item_runs_on_through_a_formula_and_lists_nest():
    assert list(blocks("Work:\n- `a\n- b` first\n  1. then\nthis\n\nIn\n2. place")) == [
        Block("Work:"),
        Block("`a - b` first", "-"),
        Block("then this", "1.", 1),
        Block("In 2. place"),
    ]


def test_a_paragraph_of_very_many_lines_is_joined_once():
    started = time.process_time()
    assert list(blocks("\n".join(["word"] * 30_000))) == [Block(" ".join(["word"] * 30_000))]
    assert time.process_time() - started < 1
