"""Functions: the curves of a first course, with this sample on each."""

from functools import partial

from neuronscope.engine.analysis.functions import sample_of
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.views.functions.pages import PAGES, Page
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

SLIDER_PLACES = 120


class FunctionsView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.pages: dict[str, Page] = {}
        self.tabs = controls.tabs(
            self, {key: _(page.title) for key, page in PAGES.items()}, partial(self.keep, "functions-page")
        )
        self.sample = Readout(theme.font(12))
        self.marker_text = Readout(theme.font(12))
        self.marker_text.setFixedWidth(theme.px(136))
        self.slider = controls.Slider(_("Marker"), SLIDER_PLACES)
        self.slider.moved.connect(self._slide)
        self.clear = controls.push_button(_("Remove"), partial(self._mark, None))
        self._stack = controls.column()
        tabs = controls.row(*self.tabs.by_key.values(), controls.STRETCH, gap=2)
        marker = Spare(controls.holder(controls.row(self.marker_text, self.slider, self.clear)), 290)
        self.set_body(controls.column(tabs, controls.Grows(self._stack), self.sample, marker, gap=2))

    @property
    def page(self) -> Page:
        return self.pages[self._key]

    @property
    def _key(self) -> str:
        return self.kept("functions-page", PAGES)

    def refresh(self) -> None:
        if self._key not in self.pages:
            self.pages[self._key] = PAGES[self._key]()
            self.page.marked.connect(self._mark)
            self._stack.addWidget(self.page)
        page, moment = self.page, self.document.moment
        for each in self.pages.values():
            each.setVisible(each is page)
        self.tabs.show_choice(self._key)
        self.say(_(page.caption))
        sample, marker = sample_of(moment), self.memory.get(f"functions-marker-{page.symbol}")
        is_bare = not all(plot.marks_cursor for plot in page.plots)
        page.show_values(None if is_bare else sample, marker, moment.experiment.settings.model)
        if marker is None and (is_bare or not sample):
            self.sample.show_text(
                _("The numbers are for {value}.").format(value=f"{page.symbol} = 0"), "muted"
            )
        elif is_bare:
            self.sample.show_text("")
        elif sample:
            value = f"{page.symbol} = {number(page.value_of(sample))}"
            self.sample.show_text("● " + _("This sample: {value}").format(value=value), "sample")
        else:
            self.sample.show_text(_("Only a single neuron's sample is marked."), "muted")
        if marker is None:
            self.marker_text.show_text("" if is_bare else "○ " + _("Drag for a marker"), "muted")
        else:
            self.marker_text.show_text(
                "○ " + _("Marker: {value}").format(value=f"{page.symbol} = {number(marker)}")
            )
        self.slider.show_value(round(((marker or 0) / page.reach + 1) / 2 * SLIDER_PLACES))
        self.clear.setEnabled(marker is not None)

    def _mark(self, value: float | None) -> None:
        self.keep(f"functions-marker-{self.page.symbol}", value)

    def _slide(self, place: int) -> None:
        self._mark(round((2 * place / SLIDER_PLACES - 1) * self.page.reach, 9))
