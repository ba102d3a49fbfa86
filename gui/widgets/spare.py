"""Parts that give way when there is too little height, so that the rest need not be squeezed."""

from PySide6.QtWidgets import QLabel, QWidget

from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout


class Spare(QWidget):
    """Shows `content` where its view has the height that it `needs`."""

    def __init__(self, content: QWidget, needs: int = 340, *, is_advice: bool = False) -> None:
        super().__init__()
        self._content, self.needs = content, needs
        self.is_advice = is_advice  # on how to use the view, which a figure leaves out
        self.setLayout(controls.column(content))

    @property
    def words(self) -> str:
        content = self._content
        text = content.text() if isinstance(content, QLabel) else ""
        return "" if content.isHidden() else content.text if isinstance(content, Readout) else text


def show_what_fits(owner: QWidget, height: int) -> list[Spare]:
    """Returns the parts that had to go."""
    spares = owner.findChildren(Spare)
    for spare in spares:
        if spare.isHidden() == (fits := height >= theme.px(spare.needs)):
            spare.setVisible(fits)
    return [spare for spare in spares if spare.isHidden()]
