import pytest

from neuronscope.engine.teaching.lessons.varying import for_student, start_of
from tests.engine.teaching.homework.classroom import copy_of, lesson_of


def start(student, lesson=None, page=2):
    return start_of(for_student(lesson or copy_of(), student).pages[page])


def test_no_two_of_a_class_have_the_same_start():
    assert len({start(str(2024000 + each)).experiment.settings.init for each in range(300)}) == 300


@pytest.mark.parametrize("typed", ["AB 0012", " ab-0012", "ＡＢ００１２", "0ab0012"])
def test_an_id_gives_the_same_numbers_however_it_is_typed(typed):
    assert start(typed, lesson_of()).experiment.settings == start("ab0012").experiment.settings


def one_page(text):
    return lesson_of(f'title = "t"\n[[page]]\ntitle = "t"\ntext = "t"\n{text}')


def test_every_perceptron_has_a_mistake_to_correct():
    lesson = one_page('setup.data = "and"\nby_hand = 1')
    steps = [start(str(each), lesson, 0).upcoming for each in range(40)]
    assert all((step.after.parameters != step.before.parameters).any() for step in steps)


def test_a_generator_draws_anew_and_a_named_start_stays():
    lesson = one_page('setup = { data = "blobs", model = "tree" }\nquestion = "?"\nnumber = "end.root_gain"')
    one, other = (start(each, lesson, 0).experiment.data.X for each in "12")
    assert one.shape == other.shape and (one != other).all()
    lesson = one_page('setup = { data = "and", init = [1, 2, 3] }\nby_hand = 1')
    assert start("5", lesson, 0).experiment.settings.init == (1, 2, 3)


def test_a_shared_start_holds_only_for_the_pages_that_share_it():
    page = '[[page]]\ntitle = "A"\ntext = "B"\nby_hand = 1\n'
    source = 'title = "T"\nsetup = { data = "and", init = "ones" }\n' + page + page + 'setup.data = "or"'
    assert [each.vary for each in lesson_of(source).pages] == [False, True]
