"""Names one weight of a network, from the keyboard too, and takes a typed value for it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.notation import feature_title
from neuronscope.gui.widgets import controls


class WeightChoice(QWidget):
    chosen = Signal(object)  # a Weight, or None

    def __init__(self) -> None:
        super().__init__()
        self.neuron, self.source = controls.Picker(_("Into neuron")), controls.Picker(_("From"))
        self.value = controls.Entry(
            _("Value of the weight"),
            width=84,
            hint=_("Type a value. The run starts again from the weights on screen."),
        )
        self.neuron.picked.connect(self._pick_neuron)
        self.source.picked.connect(self._pick_source)
        self._from, self._equals = controls.label(_("from"), "muted"), controls.label("=", "muted")
        neuron, source = controls.Grows(self.neuron, 5), controls.Grows(self.source, 4)
        self.setLayout(controls.row(neuron, self._from, source, self._equals, self.value, gap=4))
        self._shown: object = None

    def _pick_neuron(self, neuron: tuple[int, int] | None) -> None:
        self.chosen.emit(neuron and Weight(*neuron, 0))

    def _pick_source(self, source: int) -> None:
        self.chosen.emit(Weight(self.neuron.value[0], self.neuron.value[1], source))

    def show_weight(self, network: Network, weight: Weight | None, value: float) -> None:
        self.value.show_text(f"{value:.6g}" if weight else "")
        if (network, weight) == self._shown:
            return
        self._shown = network, weight
        neurons = [(layer, k) for layer in range(1, network.depth + 1) for k in range(network.sizes[layer])]
        self.neuron.set_options([(None, _("Choose a weight…")), *((n, _name(network, *n)) for n in neurons)])
        self.neuron.show_value(weight and weight[:2])
        for widget in (self._from, self.source, self._equals, self.value):
            widget.setVisible(weight is not None)
        if weight:
            names = [_name(network, weight.layer - 1, j) for j in range(network.sizes[weight.layer - 1])]
            self.source.set_options(enumerate([*names, _("its bias")]))
            self.source.show_value(weight.source)


def _name(network: Network, layer: int, index: int) -> str:
    if layer == 0:
        return feature_title(network.problem.input_names[index])
    if layer < network.depth:
        return _("layer {layer}, neuron {neuron}").format(layer=layer, neuron=index + 1)
    return network.output_titles[index] if network.outputs > 1 else _("output")
