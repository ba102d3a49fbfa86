import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices

from neuronscope.engine.teaching.lessons.lesson import Name, Text
from neuronscope.engine.teaching.lessons.markdown import Block, blocks
from neuronscope.engine.teaching.lessons.reading import built_in_examples, built_in_lessons, parse
from neuronscope.gui.window.lessons.prose import prose, rich, spoken
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY


def shown(text, figures=None):
    return rich(Text({"en": text}), figures or {}, {})


def test_lists_nest_and_their_lines_run_on():
    assert list(blocks("Do:\n1. this\n   and that\n   - in full\n2. more\n\nEnd")) == [
        Block("Do:"),
        Block("this and that", "1."),
        Block("in full", "-", 1),
        Block("more", "2."),
        Block("End"),
    ]


@pytest.mark.parametrize(
    "text", ["It is `w\n- 1` now", "The rate is\n2. So it goes", "-1 is a class", "**a** b"]
)
def test_what_only_looks_like_a_list_is_a_paragraph(text):
    assert list(blocks(text)) == [Block(text.replace("\n", " "))]


def test_no_built_in_text_becomes_a_list():
    pages = [
        page for each in (*built_in_lessons(VOCABULARY), built_in_examples(VOCABULARY)) for page in each.pages
    ]
    texts = [
        each
        for page in pages
        for text in (*page.opening_texts, page.answer)
        for each in text.versions.values()
    ]
    assert [text for text in texts if any(block.mark for block in blocks(text))] == []


@pytest.mark.parametrize(
    "text", ["[a](file:///notes.txt)", "[a](notes.html)", '<a href="https://example.org">a</a>']
)
def test_only_a_web_address_is_a_link(qapp, text):
    assert ("<a " in shown(text), spoken(shown(text))) == (False, text)


def test_a_figure_cannot_make_a_link(qapp):
    name = "[a](https://example.org)"
    assert spoken(shown("{start.data}", {Name("start", "data"): name})) == name


def test_a_link_opens_on_a_click_and_not_before(qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    label = prose(shown("[the notes](https://example.org/강의_(1)?a=1&b=2)"))
    qtbot.addWidget(label)
    label.show()
    assert (label.accessibleName(), opened) == ("the notes", [])
    qtbot.mouseClick(label, Qt.MouseButton.LeftButton, pos=QPoint(12, label.height() // 2))
    assert opened == ["https://example.org/강의_%281%29?a=1&b=2"]


@pytest.mark.parametrize("quote", ["'", '"'])
def test_a_fraction_is_stacked_and_spoken(qapp, quote):
    text = quote + r"So `\frac{{start.rate}}{1 + exp(−z)}`." + quote
    page = parse(f"title = 't'\n[[page]]\ntitle = 'p'\ntext = {text}", "t.toml", "t", VOCABULARY).pages[0]
    markup = rich(page.text, {Name("start", "rate"): "0.1"}, {})
    assert (markup.count("<img"), spoken(markup)) == (1, "So (0.1)/(1 + exp(−z)).")
