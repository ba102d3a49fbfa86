"""What goes into slides and notes, and the lecture hall."""

from xml.etree import ElementTree

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
    QTextBrowser,
)

from neuronscope.engine.export.step_table import as_latex, as_markdown, step_table
from neuronscope.gui.plots import rendering
from neuronscope.gui.widgets import theme
from neuronscope.gui.window.dialogs.pictures import copy_entries, export_entries
from neuronscope.gui.window.view_tabs import TABS
from tests.helpers import builtin, overlapping


def test_an_svg_puts_the_points_where_the_window_has_them(user):
    user.open(builtin("or", init=(1, 1, -0.5)))
    svg = rendering.as_bytes(user.plane, ".svg")
    assert not ElementTree.fromstring(svg).findall(".//{*}image")
    image = QImage(user.plane.size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    assert image.pixelColor(user.pixel((0, 1), user.plane)).name() == theme.LIGHT.positive
    assert image.pixelColor(user.pixel((0, 0), user.plane)).name() == theme.LIGHT.negative


def test_each_plot_in_sight_goes_to_a_file_and_the_clipboard(user, tmp_path):
    assert [title for title, _run in copy_entries(user.window)] == ["Data plane", "Loss plot"]
    copy_entries(user.window)[0][1]()
    assert QApplication.clipboard().image().size() == 3 * user.plane.size()
    for name, start in (("loss.png", b"\x89PNG"), ("loss.pdf", b"%PDF")):
        user.answer(tmp_path / name)
        export_entries(user.window)[1][1]()
        user.wait()
        assert (tmp_path / name).read_bytes().startswith(start)


def test_an_animation_has_a_frame_for_each_step_and_leaves_the_cursor(user, tmp_path):
    user.document.go_to(5)

    def choose_stretch():
        QApplication.activeModalWidget().first.setText("2")
        QApplication.activeModalWidget().accept()
        user.answer(tmp_path / "run.gif")

    QTimer.singleShot(0, choose_stretch)
    user.window.commands["export-animation"].trigger()
    user.qtbot.waitUntil((tmp_path / "run.gif").exists, timeout=20_000)
    with Image.open(tmp_path / "run.gif") as film:
        assert (film.n_frames, film.size) == (4, (user.plane.width(), user.plane.height() + 28))
        assert np.asarray(film.convert("RGB"))[0, 0].min() > 245
    assert user.document.moment.step == 5


def test_steps_as_markdown_and_latex():
    table = step_table(builtin("and"), 4, 5)
    assert as_markdown(table).splitlines()[::2] == [
        "| Step | x₁ | x₂ | y | z | a | e | w₁ | w₂ | b |",
        "| 4 | 1 | 1 | 1 | −0.1 | 0 | 1 | 0.1 | 0.1 | 0 |",
    ]
    assert r"$5$ & $0$ & $0$ & $0$ & $0$ & $1$ & $-1$ & $0.1$ & $0.1$ & $-0.1$ \\" in as_latex(table)
    wide = step_table(overlapping(5, 30), 1, 1)[0]
    assert wide == ["Step", "x1", "x2", "…", "y", "z", "a", "e", "w1", "w2", "…", "b"]


def test_presentation_mode_is_large_and_driven_by_a_clicker(user):
    user.press(Qt.Key.Key_F5)
    user.window.resize(1280, 720)
    user.qtbot.waitUntil(lambda: theme.zoom == 1.3)
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        user.press(key)
    assert user.document.moment.step == 1
    assert not user.workspace.sidebar.isVisible()
    assert user.workspace.minimumSizeHint().width() <= 1280
    user.press(Qt.Key.Key_Escape)
    assert user.workspace.sidebar.isVisible()


def test_help_lists_keys_and_symbols(user):
    user.press(Qt.Key.Key_F1)
    dialog = user.shown(QDialog)
    text = " ".join(page.toPlainText() for page in dialog.findChildren(QTextBrowser))
    assert "Ctrl+E" in text
    assert "learning rate (eta)" in text
    dialog.close()


def test_every_control_has_a_name_and_is_reached_by_tab(user):
    for key in TABS:
        user.tab(key)
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider):
            for control in user.workspace.findChildren(kind):
                if control.isVisible() and not control.inherits("QTableCornerButton"):
                    assert control.accessibleName() or control.text(), (key, control)
                    assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, (key, control)


def test_space_still_plays_after_the_focused_view_goes_away(user):
    user.tab("points").grid.setFocus()
    user.tab("step")
    user.qtbot.waitUntil(user.plane.hasFocus)
    user.qtbot.keyClick(user.plane, Qt.Key.Key_Space)
    assert user.window.player.playing


def test_a_diagram_is_exported_as_a_drawing_with_its_numbers(user, tmp_path):
    user.tab("neuron")
    user.answer(tmp_path / "neuron.svg")
    dict(export_entries(user.window))["Diagram of the neuron…"]()
    user.wait()
    assert "−0.999" in (tmp_path / "neuron.svg").read_text("utf-8")
