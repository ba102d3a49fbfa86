from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

if TYPE_CHECKING:
    from neuronscope.engine.models.network.sheet import Quantity


class Spotlight(QObject):
    """The number of a network's step that is pointed at, in any view. `document.shared` holds it."""

    moved = Signal()
    quantity: "Quantity | None" = None

    def point_at(self, quantity: "Quantity | None") -> None:
        if quantity != self.quantity:
            self.quantity = quantity
            self.moved.emit()
