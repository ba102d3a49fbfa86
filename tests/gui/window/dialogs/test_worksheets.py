from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from neuronscope.gui.window.dialogs import worksheets


def test_worksheets_from_the_menu(user, tmp_path, monkeypatch):
    monkeypatch.setattr(worksheets, "ask_save_path", lambda *arguments: tmp_path / "week.pdf")
    said = []

    def fill_in():
        dialog = QApplication.activeModalWidget()
        for versions in ("0", "2"):
            dialog.versions.selectAll()
            user.qtbot.keyClicks(dialog.versions, versions)
            user.qtbot.keyClick(dialog.versions, Qt.Key.Key_Return)
            said.append(dialog.about.text() + dialog.error.text())

    QTimer.singleShot(0, fill_in)
    user.window.commands["worksheets"].trigger()
    user.wait()
    assert "20 points are too many" in said[0]
    assert "from 1 to 500 versions" in said[0]
    for name in ("week.pdf", "week-key.pdf"):
        assert b"/Count 2" in (tmp_path / name).read_bytes()


def test_a_class_list_gives_each_student_a_pdf(user, tmp_path, monkeypatch):
    (listed := tmp_path / "class.csv").write_text("학번,이름\n0012,김하늘\n0013,Bo\n", "cp949")
    monkeypatch.setattr(worksheets, "ask_save_path", lambda *arguments: tmp_path / "week.pdf")

    def fill_in():
        dialog = QApplication.activeModalWidget()
        dialog.class_list.show_path(listed)
        user.wait()
        dialog.ok.click()

    QTimer.singleShot(0, fill_in)
    user.window.commands["worksheets"].trigger()
    user.wait()
    assert sorted(path.name for path in (tmp_path / "week").iterdir()) == ["0012-김하늘.pdf", "0013-Bo.pdf"]
    assert b"/Count 2" in (tmp_path / "week-key.pdf").read_bytes()
