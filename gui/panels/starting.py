"""Starting a run from weights that the user has chosen."""

from engine.arrays import Vector
from engine.errors import InputError
from engine.i18n import _
from gui.document import Document


def start_from(document: Document, parameters: Vector, gesture: object = None) -> None:
    try:
        experiment = document.run.experiment.with_settings(init=tuple(parameters.tolist()))
    except InputError as error:
        document.complain(str(error))
    else:
        document.restart(_("set the weights"), experiment, gesture=gesture)
