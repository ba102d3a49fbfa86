from xml.etree import ElementTree

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
)

from neuronscope.gui.plots import rendering
from neuronscope.gui.widgets import theme
from neuronscope.gui.window.dialogs.pictures import copy_entries, export_entries
from tests.helpers import builtin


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
    assert [title for title, _run in copy_entries(user.window.context)] == ["Data plane", "Loss plot"]
    copy_entries(user.window.context)[0][1]()
    assert QApplication.clipboard().image().size() == 3 * user.plane.size()
    for name, start in (("loss.png", b"\x89PNG"), ("loss.pdf", b"%PDF")):
        user.answer(tmp_path / name)
        export_entries(user.window.context)[1][1]()
        user.wait()
        assert (tmp_path / name).read_bytes().startswith(start)


def test_a_diagram_is_exported_as_a_drawing_with_its_numbers(user, tmp_path):
    user.tab("neuron")
    user.answer(tmp_path / "neuron.svg")
    dict(export_entries(user.window.context))["Diagram of the neuron…"]()
    user.wait()
    assert "−0.999" in (tmp_path / "neuron.svg").read_text("utf-8")
