"""What is on the stage, for commands that have only the context."""

from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.window.stage.stage import Stage


def views_in_sight(context: Context) -> dict[str, View]:
    """By their titles, the main one first."""
    slots = [slot for stage in context.frame.findChildren(Stage) for slot in stage.slots]
    return {slot.accessibleName(): slot.view for slot in slots if slot.view and slot.isVisible()}
