"""neuronscope worksheet"""

import argparse
from pathlib import Path

from neuronscope.commands.experiment_options import add_experiment_options, experiment_from, files_read
from neuronscope.commands.running import DONE, progress_bar
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import check_targets
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.exercises import VARIANTS, exercise, pencil_models
from neuronscope.engine.teaching.homework.class_list import read_class_list
from neuronscope.engine.teaching.worksheets import PAPERS, class_worksheets, key_path, obstacle, worksheets

WITHOUT_DATA = {"model", "convention", "tie", "bias", "seed", "steps", "epochs", "batch", "task", *VARIANTS}
FOR_LAYERS = {"activation", "loss", "freeze_bias"}
OWN = {"command", "versions", "output", "key", "paper", "class_list"}

EXAMPLES = """\
  neuronscope worksheet
  neuronscope worksheet --versions 30 --seed 7 --model adaline --output week3.pdf
  neuronscope worksheet and --rate 1 --convention margin --steps 12
  neuronscope worksheet --class-list class.xlsx --output week3.pdf
  neuronscope worksheet --model linear --batch all --reduce sum
  neuronscope worksheet --model network --activation sigmoid --loss squared
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("worksheets")).add_argument
    add("--versions", type=int, default=1, metavar="N", help=_("how many different ones (default: 1)"))
    words = _("a PDF for each student on it, in a folder named as the output")
    add("--class-list", type=Path, metavar="FILE", help=words)
    add(
        "--output",
        "-o",
        type=Path,
        default=Path("worksheet.pdf"),
        metavar="FILE",
        help=_("the PDF to write (default: worksheet.pdf)"),
    )
    add("--key", type=Path, metavar="FILE", help=_("the answer key (default: the same name with -key)"))
    add("--paper", choices=PAPERS, default=PAPERS[0], help=_("the size of the pages (default: a4)"))
    add_experiment_options(parser)
    actions = {action.dest: action for action in parser._actions}
    actions["model"].choices, data = pencil_models(), actions["data"]
    data.nargs, data.required = argparse.OPTIONAL, False
    data.help = _("a small table or built-in; without it, each version gets points of its own")


def run(options: argparse.Namespace) -> int:
    path = options.output
    if options.class_list and options.versions != 1:
        raise InputError(_("Each student on the class list gets a version, so leave out --versions."))
    if options.class_list and path.name and path.suffix.lower() != ".pdf":  # the folder itself is named
        path = path.with_name(f"{path.name}.pdf")
    key = options.key or (path.name and key_path(path))
    for target in (path, key):
        if target.suffix.lower() != ".pdf":
            raise InputError(_("Worksheets are PDF files, so {path} must end in .pdf.").format(path=target))
    check_targets([path, key], files_read(options))
    source = _settings(options) if options.data is None else _experiment(options)
    steps = getattr(options, "steps", None)
    if "epochs" in options:
        steps = (
            options.epochs
            * (exercise(0, source) if isinstance(source, Settings) else source).learner().steps_per_epoch
        )
    seed, numbers = getattr(options, "seed", 0), options.task == "regression"
    with progress_bar(_("Making worksheets")) as report:
        if options.class_list:
            path, students = path.with_suffix(""), read_class_list(options.class_list)
            sheets = list(class_worksheets(source, students, seed, steps, numbers=numbers))
        else:
            sheets = list(worksheets(source, options.versions, seed, steps, numbers=numbers))
        from neuronscope.gui.printing import worksheets as printing  # help and refusals need no Qt

        write = printing.write_class_worksheets if options.class_list else printing.write_worksheets
        write(sheets, path, key, options.paper, report)
    print(_("Wrote {path} and its answer key, {key}").format(path=path, key=key))
    return DONE


def _experiment(options: argparse.Namespace) -> Experiment:
    experiment = experiment_from(options)
    if reason := obstacle(experiment):
        raise InputError(f"{reason} " + _("Leave out DATA for exercises that fit."))
    return experiment


def _settings(options: argparse.Namespace) -> Settings:
    given = {name: value for name, value in vars(options).items() if value is not None and name not in OWN}
    for name in sorted(
        given.keys() - WITHOUT_DATA - (FOR_LAYERS if given.get("model") == "network" else set())
    ):
        text = _(
            "--{option} needs DATA. Without it, the points, the rate and the start are drawn from --seed."
        )
        raise InputError(text.format(option=name.replace("_", "-")))
    task = given.pop("task", None)
    given.setdefault("model", "linear" if task == "regression" else Settings.model)
    settings = Settings(**given)
    kind = MODELS[settings.model]
    if task and not (kind.most_targets if task == "regression" else kind.classes):
        raise InputError(
            _("--model {model} does not suit --task {task}.").format(model=settings.model, task=task)
        )
    if exercise(0, settings).settings.batch != settings.batch:
        raise InputError(_("Without DATA, --batch is 1 or 2; or all, for a single neuron."))
    return settings
