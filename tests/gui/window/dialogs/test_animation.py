import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication


@pytest.mark.parametrize("whole_window", [False, True])
def test_an_animation_has_its_size_and_a_frame_for_each_step(user, tmp_path, whole_window):
    user.document.go_to(5)

    def choose_stretch():
        dialog = QApplication.activeModalWidget()
        dialog.first.setText("2")
        dialog.form.sides[0].setText("640")
        dialog.form.subject.setCurrentIndex(whole_window * (dialog.form.subject.count() - 1))
        dialog.accept()
        user.answer(tmp_path / "run.gif")

    QTimer.singleShot(0, choose_stretch)
    user.window.commands["export-animation"].trigger()
    user.qtbot.waitUntil((tmp_path / "run.gif").exists, timeout=90_000)
    with Image.open(tmp_path / "run.gif") as film:
        assert (film.n_frames, film.size) == (4, (640, 540))
        assert np.asarray(film.convert("RGB"))[0, 0].min() > 230
    assert user.document.moment.step == 5
