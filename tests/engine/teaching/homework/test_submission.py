from neuronscope.engine.teaching.homework.submission import Reached, as_bytes, from_bytes
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from tests.engine.teaching.homework.classroom import work


def test_answers_open_again_whatever_was_chosen_in_the_window():
    begun = work("Kim", "7")
    for name, choices in VOCABULARY.views.items():
        for choice in choices:
            kept = begun.with_answer(3, task=Reached({}, 1, {name: choice}))
            assert from_bytes(as_bytes(kept), "kept") == kept
