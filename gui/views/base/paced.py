"""A view that is costly on large data, and so lets some frames of a fast run go by."""

import time

from neuronscope.gui.views.base.captioned import CaptionedView

PAUSE_SECONDS = 0.3


class PacedView(CaptionedView):
    """It never stays behind: a large run that comes to rest settles, which is a change too."""

    _due = 0.0

    def refresh_if_shown(self) -> None:
        is_racing = not self.document.settled and (self.document.is_replaying or self.context.player.playing)
        if not is_racing or time.monotonic() >= self._due:
            super().refresh_if_shown()
            self._due = time.monotonic() + PAUSE_SECONDS
