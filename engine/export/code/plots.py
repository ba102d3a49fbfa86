"""The cells of a notebook that draw, with Matplotlib: the loss while it trains, and what it has learnt."""

from neuronscope.engine import looks
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.export.code.data import inputs_source
from neuronscope.engine.export.code.stepwise import Program
from neuronscope.engine.literals import indented, wrapped
from neuronscope.engine.runs.timeline import Moment

MOST_POINTS = 200  # of the curve
WRONG = "share wrong", "(model.predict(X) != y).mean()"
SQUARED = "mean squared error", "((y - model.predict(X)) ** 2).sum() / len(y)"

SETUP = """\
try:
    import matplotlib.pyplot as plt
except ImportError:
    plt = None
    print("The plots need Matplotlib: pip install matplotlib")
else:
    plt.rc("text", parse_math=False)  # a $ in a name is only a $"""
FONTS = """
    installed = set(plt.matplotlib.font_manager.get_font_names())
{fonts}
    plt.rc("font", family=[font for font in fonts if font in installed])"""
LOSS = """\
def loss(model, X, y):
{loss}


# Train once more, and measure on the way.
class Watched({name}):
    taken = 0

    def step(self, x, y):
        result = super().step(x, y)
        self.taken += 1
        if self.taken % {gap} == 0 or self.taken == {end}:
            measure(self)
        return result


def measure(model):
    curve[model.taken] = [loss(model, *part) for part in parts.values()]


curve = {{}}
parts = {{{parts}}}
if plt:
    watched = Watched(rate={rate!r})
    measure(watched)
    {fit}
    plt.plot(list(curve), list(curve.values()))
    plt.legend(list(parts))
    plt.gca().set(xlabel="step", ylabel={title!r})"""
PLANE = """\
across, up = np.meshgrid(*(around(column) for column in points.T))
grid = np.column_stack([across.ravel(), up.ravel()])
shades = model.predict({inputs}).reshape(across.shape)
dots = []
for k, colour in enumerate(colours):
    plt.contourf(across, up, shades == k, [0.5, 1.5], colors=colour, alpha=0.2)
    dots.append(plt.scatter(*points[y == k].T, color=colour, edgecolors="white", zorder=2))
plt.legend(dots, CLASSES)
plt.gca().set(xlabel=FEATURES[0], ylabel=FEATURES[1])"""
LINE = """\
grid = around(points[:, 0])[:, None]
plt.scatter(points[:, 0], y, color="{dots}", edgecolors="white")
plt.plot(grid, model.predict({inputs}), color="{line}")
plt.gca().set(xlabel=FEATURES[0], {up})"""
AROUND = """\
def around(values):
    margin = 0.1 * np.ptp(values) or 1
    return np.linspace(values.min() - margin, values.max() + margin, 200)

"""
CONFUSION = """\
counts = np.zeros((len(CLASSES), len(CLASSES)), int)
np.add.at(counts, (y, model.predict(X)), 1)
plt.imshow(counts, cmap="Blues")
for true, predicted in np.argwhere(counts):
    shade = "white" if 2 * counts[true, predicted] > counts.max() else "black"
    plt.text(predicted, true, counts[true, predicted], ha="center", va="center", color=shade)
plt.xticks(range(len(CLASSES)), CLASSES)
plt.yticks(range(len(CLASSES)), CLASSES)
plt.gca().set(xlabel="predicted", ylabel="true")"""
AGAINST = """\
plt.scatter(y, model.predict(X), color="{dots}", edgecolors="white")
plt.axline((y.min(), y.min()), slope=1, color="{line}")
plt.gca().set(xlabel="true", ylabel="predicted")"""


def plot_cells(moment: Moment, program: Program) -> list[tuple[str, str]]:
    """Titles and sources, to follow the program's own."""
    problem = moment.model.learner.problem
    if not len(problem.train):
        return []
    names = [*problem.features, *(name for each in problem.task.described().values() for name in each)]
    fonts = indented(wrapped("fonts = [", map(repr, looks.FAMILIES), "]"))
    cells = [("Plots", SETUP + ("" if "".join(names).isascii() else FONTS.format(fonts=fonts)))]
    if moment.experiment.uses("rate") and moment.step:
        cells.append(("The loss", _loss(moment, program)))
    return [*cells, ("The model on the training rows", _result(problem))]


def _loss(moment: Moment, program: Program) -> str:
    learner = moment.model.learner
    title, mean = WRONG if learner.task.able(Classification) else SQUARED
    if program.loss:
        title = learner.loss_name.removesuffix(" + penalty")
    suffixes = {name: f"_{name}".removeprefix("_train") for name in learner.problem.parts}
    return LOSS.format(
        loss=indented(program.loss or f"return {mean}"),
        name=type(learner).__name__,
        gap=-(-moment.step // MOST_POINTS),
        end=moment.step,
        parts=", ".join(f'"{name}": (X{suffix}, y{suffix})' for name, suffix in suffixes.items()),
        rate=learner.settings.rate,
        fit=program.training.splitlines()[1].replace("model", "watched", 1),
        title=title,
    )


def _result(problem: Problem) -> str:
    classes, width = problem.task.able(Classification), len(problem.features)
    inks = {"dots": looks.LIGHT.positive, "line": looks.LIGHT.ink, "inputs": inputs_source(problem, "grid")}
    points = f"points = train[:, :{width}]\n"
    if problem.fill is not None:
        points += "points = np.where(np.isnan(points), fill, points)\n"
    if classes and width == 2:
        colours = (repr(looks.LIGHT.of_class(place)) for place in range(len(classes.names)))
        drawing = f"{points}{wrapped('colours = [', colours, ']')}\n{PLANE.format(**inks)}"
    elif width == 1 == problem.task.blank(1).size:
        up = "yticks=range(len(CLASSES)), yticklabels=CLASSES" if classes else "ylabel=TARGETS[0]"
        drawing = points + LINE.format(up=up, **inks)
    else:
        drawing = CONFUSION if classes else AGAINST.format(**inks)
    return (AROUND + "\n") * ("around" in drawing) + f"if plt:\n{indented(drawing)}"
