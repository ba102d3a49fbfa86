import numpy as np

from tests.gui.plots.looking import opened
from tests.gui.views.diagrams import click_on
from tests.helpers import builtin


def test_the_gallery_and_the_matrix_lead_to_each_other(user):
    view = opened(user, builtin("digits", model="softmax"), 200, "mistakes")
    model, test = user.document.moment.model, user.document.run.learner.problem.test
    layer = model.parameters.reshape(10, 65)
    z = test.X @ layer[:, :64].T + layer[:, 64]
    said, loss = z.argmax(axis=1), np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(z)), test.y]
    wrong = [place for place in np.argsort(-loss) if said[place] != test.y[place]]
    rows = [exhibit.row for exhibit in view.gallery.exhibits]
    assert len(rows) > 3 and rows == test.rows[wrong[: len(rows)]].tolist()

    click_on(user, view.gallery, view.gallery.grid.box(1).center())
    cell = test.y[wrong[1]], said[wrong[1]]
    assert (view.matrix.lit, user.document.selection) == (cell, {rows[1]})

    click_on(user, view.matrix, view.matrix.cell_box(*cell).center())
    own = [test.rows[place] for place in wrong if (test.y[place], said[place]) == cell]
    assert [exhibit.row for exhibit in view.gallery.exhibits] == own[: view.gallery.room]

    user.document.select(test.rows[(test.y == 0) & (said == 0)].tolist())  # as Results does
    assert {exhibit.title for exhibit in view.gallery.exhibits} == {"0 → 0"}
