import itertools

import numpy as np
import pytest
from PySide6.QtWidgets import QToolTip
from sklearn.metrics import log_loss

from neuronscope.engine.runs.run import Run
from neuronscope.gui.plots.loss import LossPlot
from neuronscope.gui.plots.overlay_looks import look
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.widgets import theme
from tests.gui.plots.looking import PlotShot, along, gaps, opened, writing
from tests.helpers import builtin, overlapping

SWINGING = builtin("overlap", model="logistic", rate=1)


def at_rest(user):
    plot = next(each for each in user.window.findChildren(LossPlot) if each.isVisible())
    pins = user.document.shared(Pins)
    user.qtbot.waitUntil(lambda: not (plot.swings.worker.is_busy or pins.is_busy), timeout=60_000)
    user.wait()
    return plot


def losses_of(experiment, steps, part):
    run = Run(experiment)
    lines = [run.at(step).model.parameters for step in steps]
    return [log_loss(part.y, 1 / (1 + np.exp(-part.X @ w[:-1] - w[-1]))) for w in lines]


def test_the_band_covers_the_swing_within_an_epoch_and_no_more(user):
    opened(user, SWINGING, 6000)
    shot = PlotShot(at_rest(user))
    column = shot.pixels([(53.5, 0)])[0, 0]
    pixels = np.array([(column, down + 0.5) for down in range(int(shot.low[1]), int(shot.high[1]))])
    painted = pixels[shot.tints(pixels, [theme.colours.loss])[1] > 0.17]
    losses = losses_of(SWINGING, range(5300, 5401), SWINGING.problem.train)
    assert np.ptp(losses) > 0.2
    ends = shot.pixels([(53.5, max(losses)), (53.5, min(losses))])[:, 1]
    assert painted[[0, -1], 1] == pytest.approx(ends, abs=1.5)

    user.document.set("rate", rate=0.001)
    assert not any(
        series.band for series in at_rest(user).series if series.band and series.band.high[-1] > 0.5
    )


def test_pointing_reads_out_the_step_the_loss_and_its_swing(user):
    opened(user, SWINGING, 6000)
    plot = at_rest(user)
    for epochs in (40, 51):
        user.qtbot.mouseMove(plot.viewport(), user.pixel((epochs, 0.5), plot))
    loss = losses_of(SWINGING, [5100], SWINGING.problem.train)[0]
    for said in ("step 5,100", f"training: {loss:.3f}"[:-1], "5,000 to 5,100: 0.32", "to 0.53"):
        assert said in QToolTip.text()
    assert user.document.moment.step == 6000


def test_a_pin_keeps_its_test_curve_and_every_curve_has_a_label_of_its_own(user, monkeypatch):
    pinned = overlapping(30, 12, model="logistic", rate=0.5, batch=0, test_size=0.4, epochs=60)
    opened(user, pinned, 60)
    user.document.shared(Pins).pin_live()
    user.document.set("rate", rate=0.01)
    plot = at_rest(user)
    shot = PlotShot(plot)
    curve = along(shot.pixels(list(enumerate(losses_of(pinned, range(61), pinned.problem.test)))))
    assert np.mean(gaps(curve, shot.find(look(0)[0], within=60)) < 5) > 0.9

    labels = {text: at for text, at in writing(plot, monkeypatch) if text.startswith(("Live", "A"))}
    assert len(labels) == 4
    assert {"Live", "Live · test", "A · test"} < labels.keys()
    assert all(abs(a.y() - b.y()) >= 12.9 for a, b in itertools.combinations(labels.values(), 2))
    assert labels["A · test"].y() == pytest.approx(
        plot.frame.point(60, shot.places(curve[-1])[1]).y(), abs=14
    )
    assert plot.up.labelText == "cross-entropy"


def test_a_curve_that_hardly_falls_still_fills_the_plot(user):
    opened(user, overlapping(40, 2, model="logistic", rate=0.002, batch=0, epochs=60), 21)
    shot = PlotShot(at_rest(user))
    assert (np.ptp(shot.find(theme.colours.loss), axis=0) > 0.5 * (shot.high - shot.low)).all()


def test_a_merit_below_zero_is_drawn_where_it_is(qtbot):
    experiment = builtin("line", batch=0, rate=0.001, epochs=10)
    plot = LossPlot(Document(experiment))
    plot.resize(440, 200)
    with qtbot.waitExposed(plot):
        plot.show()
    plot.document.go_to(10)
    plot.show_history("accuracy", logarithmic=False)
    qtbot.wait(20)
    shot, run = PlotShot(plot), Run(experiment)
    plot.hide()
    merits = [run.at(step).train.merit for step in range(11)]
    assert max(merits) < 0
    curve = along(shot.pixels(list(enumerate(merits))))
    assert np.mean(gaps(curve, shot.find(theme.colours.ink, within=60)) < 2) > 0.9


def test_a_low_axis_has_two_ticks_and_a_band_under_the_curve_no_key(user, monkeypatch):
    opened(user, builtin("moons", model="network"), 45)
    plot = at_rest(user)
    assert plot.series[0].band is not None
    assert "range over every step" not in dict(writing(plot, monkeypatch))
    for pixels in range(70, 260, 10):
        for low, high in ((1.66, 2.44), (-4.9, 4.9), (0.31, 0.59)):
            spacing = plot.up.spacing(low, high, pixels)
            assert sum(low <= count * spacing <= high for count in range(-100, 100)) >= 2
