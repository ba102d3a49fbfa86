import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QFontDatabase, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from neuronscope.gui.plots import rendering
from neuronscope.gui.plots.rendering import Figure
from neuronscope.gui.widgets import theme
from neuronscope.gui.window.dialogs.figure_form import cursor_marked
from neuronscope.gui.window.dialogs.figures import FigureDialog, copy_entries
from tests.helpers import builtin, experiment_of

SLIDE = QSize(1280, 720)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def settle(user):
    """An axis finds its own thickness as it is painted."""
    for _turn in range(3):
        user.wait()
        user.qtbot.wait(10)


def painted(image, colour):
    return (pixels(image) == theme.colour(colour).getRgb()[:3]).all(axis=2)


def test_an_svg_draws_what_the_image_does_and_names_a_fallback_font(user):
    user.open(builtin("or", init=(1, 1, -0.5)))
    figure = Figure(user.plane, SLIDE, "a < b & <i>c</i>")
    svg = rendering.drawn(figure, ".svg")()
    tree = ElementTree.fromstring(svg)
    assert not tree.findall(".//{*}image")
    texts = tree.findall(".//{*}text")
    assert figure.title in [text.text for text in texts]
    assert all(text.get("font-family").endswith(", sans-serif") for text in texts)
    image = QImage(SLIDE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    for colour in (theme.LIGHT.positive, theme.LIGHT.negative):
        drawn, expected = painted(image, colour), painted(rendering.as_image(figure), colour)
        assert (drawn & expected).sum() > 0.6 * expected.sum() > 0


def test_the_dialog_exports_at_the_typed_size_and_refuses_a_bad_one(user, tmp_path):
    seen = []

    def fill_in():
        dialog = QApplication.activeModalWidget()
        width, height = dialog.form.sides
        height.setText("700")
        width.setText("90000")
        dialog.ok.click()
        seen.append((type(dialog), dialog.preview.text()))
        width.setText("1,000")
        user.answer(tmp_path / "plane.png")
        dialog.ok.click()

    QTimer.singleShot(0, fill_in)
    user.window.commands["export-plot"].trigger()
    user.wait()
    assert seen == [(FigureDialog, "Each side must be from 200 to 4,096 pixels.")]
    assert QImage(tmp_path / "plane.png").size() == QSize(1000, 700)


def test_the_arithmetic_goes_to_the_clipboard(user):
    dict(copy_entries(user.window.context))["This step"]()
    assert painted(QApplication.clipboard().image(), theme.LIGHT.weight).any()


def test_the_cursors_marks_can_be_left_out(user):
    user.document.go_to(3)
    for marked in (False, True):
        with cursor_marked(user.window.context, marked):
            image = rendering.as_image(Figure(user.plane, SLIDE))
        assert painted(image, theme.LIGHT.sample).any() == marked


def test_every_view_makes_a_figure_and_is_left_as_it_was(user):
    user.document.go_to(3)
    user.plane.zoom(0.5)
    for key in user.workspace.stage.suiting:
        view = user.tab(key)
        settle(user)

        def places(view=view):
            parts = (view, *view.findChildren(QWidget))
            return np.array([part.geometry().getRect() for part in parts if part.isVisible()])

        before, limits = places(), user.plane.box.targetRange()
        assert pixels(rendering.as_image(Figure(view, SLIDE))).min() < 150, key
        assert rendering.drawn(Figure(view, QSize(500, 900)), ".pdf")().startswith(b"%PDF")
        settle(user)
        assert places() == pytest.approx(before, abs=1), key  # an odd pixel may go to either side
        assert user.plane.box.targetRange() == limits, key


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
@pytest.mark.parametrize("key", ["step", "neuron", "plane"])
def test_text_in_a_pdf_copies_rightly(user, tmp_path, key):
    has_hangul = QFontDatabase.families(QFontDatabase.WritingSystem.Korean)
    title = "−0.125 (3x4) " + ("학습률" if has_hangul else "rate")
    (tmp_path / "a.pdf").write_bytes(rendering.drawn(Figure(user.tab(key), SLIDE, title), ".pdf")())
    text = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], encoding="utf-8")
    assert title in text
    assert ("−2" if key == "plane" else "−0.999") in text
    assert not any("\ue000" <= letter <= "\uf8ff" or letter in "\ufffd\0" for letter in text)


def words_in(view):
    tree = ElementTree.fromstring(rendering.drawn(Figure(view, SLIDE), ".svg")())
    return [text.text for text in tree.findall(".//{*}text")]


def test_a_figure_says_when_its_table_or_code_is_cut(user):
    user.open(builtin("and"))
    assert not [text for text in words_in(user.tab("points")) if text.startswith("…") or "Type into" in text]
    user.open(builtin("moons"))
    assert "… part of 200 rows" in words_in(user.tab("points"))
    code = user.tab("code")
    user.qtbot.waitUntil(lambda: bool(code.box.toPlainText()), timeout=30_000)
    lines = len(code.box.toPlainText().split("\n"))
    assert any(text.startswith(f"… part of {lines} lines") for text in words_in(code))


def test_a_drawing_of_a_crowd_has_few_marks_and_covers_the_same_ground(user):
    X = np.random.default_rng(0).uniform(size=(40_000, 2)) * (10, 1)
    user.open(experiment_of(X, (X[:, 0] > 5).astype(int)))
    figure = Figure(user.plane, SLIDE)
    svg = rendering.drawn(figure, ".svg")()
    assert len(ElementTree.fromstring(svg).findall(".//{*}path")) < 4000
    image = QImage(SLIDE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    for colour in (theme.LIGHT.positive, theme.LIGHT.negative):
        drawn, expected = (np.argwhere(painted(each, colour)) for each in (image, rendering.as_image(figure)))
        assert np.percentile(drawn, [2, 98], axis=0) == pytest.approx(
            np.percentile(expected, [2, 98], axis=0), abs=15
        )
