"""The preview's tick for the settings that a file suggests, and the trials behind it."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from neuronscope.engine.analysis.suggestions import Changes, Suggestion, in_words, suggest
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS, models_for
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state.jobs import Jobs
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.widgets import controls

MOST_TRIED_CELLS = 20_000_000  # beyond this, the other models' copies of the rows would crowd the memory


class SuggestedSettings(QCheckBox):
    """The other models are tried while the user reads, so that the settings can follow a change of model."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setChecked(True)
        self.reason = controls.label(role="muted", wrap=True)
        self._worker: Worker[None] = Worker(jobs, self)
        self._by_model: dict[str, Changes] = {}
        self.clear()

    def clear(self) -> None:
        self._worker.cancel()
        self._by_model = {}
        self.hide()
        self.reason.hide()

    def offer(self, plain: Experiment, suggestion: Suggestion | None) -> None:
        self.clear()
        own = suggestion.changes if suggestion else {}
        # Until its own trial is over, a model takes this one's settings.
        models = [name for name in models_for(plain.data) if "rate" in MODELS[name].settings]
        self._by_model = dict.fromkeys(models, own)
        if plain.data.X.size <= MOST_TRIED_CELLS:
            self._try_next(plain, [model for model in models if model != plain.settings.model])
        if suggestion:
            self.setText(_("Suggested: {settings}").format(settings=in_words(own)))
            self.reason.setText(suggestion.reason)
            self.show()
            self.reason.show()

    def _try_next(self, plain: Experiment, models: list[str]) -> None:
        def keep(suggestion: Suggestion | None) -> None:
            self._by_model[models[0]] = suggestion.changes if suggestion else {}
            self._try_next(plain, models[1:])

        if models:
            self._worker.start(lambda: suggest(plain.with_model(models[0])), keep)

    def applied_to(self, plain: Experiment) -> Experiment:
        if not self.isChecked():
            return plain
        suggested = plain.with_settings(**self._by_model.get(plain.settings.model, {}))
        return replace(suggested, suggests_for=dict(self._by_model))
