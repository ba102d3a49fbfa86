"""A Python file that needs only NumPy and predicts as the model does. Users' text enters it by repr."""

from neuronscope.engine.export.code.data import terms_source
from neuronscope.engine.runs.timeline import Moment

TEMPLATE = '''\
"""A trained {model} model, exported by Neuronscope after step {step}. It needs only NumPy.

predict(rows) takes one value for each of FEATURES in every row, in their own units, and returns {returns}.
"""

{imports}import numpy as np

FEATURES = {features!r}
{described}{fill}{scaling}{classify}{terms}

def predict(rows):
    if hasattr(rows, "columns") and set(FEATURES) <= set(rows.columns):
        rows = rows[FEATURES]
    X = np.asarray(rows, dtype=float)
    if X.ndim < 2 and (len(FEATURES) == 1 or X.size in (0, len(FEATURES))):
        X = X.reshape(-1, len(FEATURES))
    if X.ndim != 2 or X.shape[1] != len(FEATURES):
        raise ValueError(f"Each row needs {{len(FEATURES)}} values: {{FEATURES}}")
{filling}    if not np.isfinite(X).all():
        raise ValueError("A value is missing or infinite.")
    return {answer}
'''


def predictor_source(moment: Moment) -> str:
    learner = moment.model.learner
    problem, scaling = learner.problem, learner.problem.scaling
    classify = learner.exporter.predictor_source(moment.model.state)
    inputs = "with_terms(X)" if problem.terms else "X"
    inputs = f"({inputs} - MEAN) / STD" if scaling else inputs
    function, returns = ("estimate", "numbers") if problem.data.targets else ("classify", "labels")
    return TEMPLATE.format(
        imports="import math\n\n" if "math." in classify else "",
        terms=f"\n\n{terms_source(problem)}\n" if problem.terms else "",
        model=moment.experiment.settings.model,
        step=moment.step,
        features=list(problem.features),
        described="".join(f"{key.upper()} = {names!r}\n" for key, names in problem.task.described().items()),
        scaling=f"MEAN = np.array({scaling.mean.tolist()!r})\nSTD = np.array({scaling.std.tolist()!r})\n"
        if scaling
        else "",
        fill="" if problem.fill is None else f"FILL = np.array({problem.fill.tolist()!r})  # for a gap\n",
        filling="" if problem.fill is None else "    X = np.where(np.isnan(X), FILL, X)\n",
        classify=classify,
        answer=problem.task.code.answer.format(predicted=f"{function}({inputs})"),
        returns=returns,
    )
