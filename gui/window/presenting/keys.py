"""The keys while presenting: they work without the menus, and the arrows are a clicker's too."""

from neuronscope.gui.views.base.view import Context

CLICKER_TAKES = {"advance": "step", "retreat": "step-back"}  # the first key of each


def hand_over_to_clicker(context: Context) -> None:
    actions = context.actions
    context.frame.addActions(list(actions.values()))  # or their keys would go with the menus
    for taker, giver in CLICKER_TAKES.items():
        arrow, *others = actions[giver].shortcuts()
        actions[giver].setShortcuts(others)
        actions[taker].setShortcuts([*actions[taker].shortcuts(), arrow])
