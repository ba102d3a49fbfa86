"""The model, its shape and its learning rate."""

import math
from functools import partial

from PySide6.QtWidgets import QMenu

from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS, models_for
from neuronscope.engine.models.parsing import as_typed, parse_number
from neuronscope.gui.state.document import Document
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.window.settings_panel import SHAPE_FIELDS, SettingsPanel

IN_SIGHT = {False: 3, True: 2}  # models for classes, and for numbers; the others are in a menu
# Rates that suit a pencil, from 0.000001 to 10.
RATES = [
    float(f"{digits}e{power}") for power in range(-6, 1) for digits in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
] + [10.0]


class ModelPanel(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.models = controls.Choices(self)
        self.models.chosen.connect(partial(choose_model, self.document))
        self._in_sight = controls.row(gap=3)
        self._offered: list[str] = []
        self._menu = QMenu(self, toolTipsVisible=True)
        self.more = controls.menu_button(_("More models"), self._menu)
        self._summary = controls.caption()
        self.rate = controls.Entry(_("Learning rate"), width=76)
        self.rate.entered.connect(self._type_rate)
        self.rate_slider = controls.Slider(_("Learning rate"), len(RATES) - 1)
        self.rate_slider.moved.connect(self._drag_rate)
        name_row = controls.row(controls.label(_("Learning rate η")), controls.STRETCH, self.rate)
        self._rate_box = controls.holder(controls.column(name_row, self.rate_slider, gap=3))
        self._rate_box.setAccessibleName(_("Learning rate η"))
        self._rate_box.setToolTip(
            controls.tip(_("The size of each step. Drag it, and the whole run follows."))
        )
        self._shape: SettingsPanel | None = None
        self._shape_box = controls.column()
        heading = controls.row(controls.label(_("Model"), "heading"), controls.STRETCH, self.more)
        self.setLayout(
            controls.column(heading, self._in_sight, Spare(self._summary), self._shape_box, self._rate_box)
        )

    def _offer(self, names: list[str], in_sight: list[str]) -> None:
        self._offered = names
        self._menu.clear()
        for name in names:
            kind = MODELS[name]
            if name not in in_sight:
                action = self._menu.addAction(_(kind.title), partial(choose_model, self.document, name))
                action.setToolTip(controls.tip(_(kind.summary)))
            elif name not in self.models.by_key:
                button = controls.tool_button(_(kind.title), role="choice", hint=_(kind.summary))
                button.setFont(theme.font(12.5))
                self._in_sight.insertWidget(in_sight.index(name), self.models.add(name, button))
        self.models.offer(in_sight)
        self.more.setVisible(names != in_sight)

    def _type_rate(self, text: str) -> None:
        self._shown = None
        self.document.edit(
            _("change the rate"), lambda experiment: experiment.with_settings(rate=parse_number(text))
        )
        self.refresh()

    def _drag_rate(self, index: int) -> None:
        self.document.set(_("change the rate"), gesture=self.rate_slider.gesture, rate=RATES[index])

    def refresh(self) -> None:
        experiment = self.document.experiment
        names = models_for(experiment.data)
        in_sight = names[: IN_SIGHT[bool(experiment.data.targets)]]
        if names != self._offered:
            self._offer(names, in_sight)
        self.models.show_choice(experiment.settings.model)
        if experiment is self._shown:
            return
        self._shown, rate = experiment, experiment.settings.rate
        is_further = experiment.settings.model not in in_sight
        self.more.setChecked(is_further)
        self.more.setText(_(experiment.kind.title) if is_further else _("More models"))
        has_shape = any(field.applies(experiment) for field in SHAPE_FIELDS)
        if has_shape and self._shape is None:
            self._shape = SettingsPanel(self.context, SHAPE_FIELDS)
            self._shape_box.addWidget(self._shape)
        if self._shape:
            self._shape.setVisible(has_shape)
        self._summary.setText(_(experiment.kind.summary))
        self._rate_box.setVisible("rate" in experiment.kind.settings)
        self.rate.show_text(as_typed(rate))
        self.rate_slider.show_value(
            min(range(len(RATES)), key=lambda index: abs(math.log(RATES[index] / rate)))
        )


def choose_model(document: Document, name: str) -> None:
    document.edit(_("change the model"), lambda experiment: experiment.with_model(name))
