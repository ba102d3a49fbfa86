"""Taking the test rows from a file of their own."""

from pathlib import Path

from neuronscope.engine.data import tables
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.tables.held_out import with_test_rows
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.views.base.asking import ask_open_path, in_background
from neuronscope.gui.views.base.view import Context


def open_test_file(context: Context) -> None:
    if path := ask_open_path(context, _("Open a table of test rows")):
        use_test_file(context, path)


def use_test_file(context: Context, path: Path) -> None:
    document, old = context.document, context.document.experiment

    def use(read: tuple[Dataset, list[str]]) -> None:
        data, notes = read

        def make(experiment: Experiment) -> Experiment:
            if experiment.data is not old.data:
                raise InputError(_("The data changed while the test file was read. Open it again."))
            return experiment.with_test_file(data)

        document.edit(_("use a test file"), make)
        if document.experiment.data is data:
            document.state.source.test_tables += (path.absolute(),)
            document.tell(
                " ".join([_("The test rows now come from “{name}”.").format(name=path.name), *notes])
            )

    in_background(
        context,
        _("Opening…"),
        lambda: with_test_rows(old.data, tables.read_table(path, tables.ReadOptions()), old.features),
        use,
    )
