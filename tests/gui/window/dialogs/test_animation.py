import numpy as np
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QApplication,
)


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
