from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from neuronscope.gui.state.preferences import recent_files

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window


def recent_entries(window: "Window") -> list[tuple[str, Callable[[], None]]]:
    return [
        (f"{path.name}    ({path.parent.name})", partial(window.open_path, path)) for path in recent_files()
    ]
