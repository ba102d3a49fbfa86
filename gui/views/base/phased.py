"""A view that can show one step a part at a time."""

from collections.abc import Sequence

from neuronscope.gui.views.base.captioned import CaptionedView


class PhasedView(CaptionedView):
    @property
    def phases(self) -> Sequence[str]:
        raise NotImplementedError

    @property
    def phase(self) -> str:
        """Empty when the whole step shows."""
        raise NotImplementedError

    def show_phase(self, phase: str) -> None:
        raise NotImplementedError
