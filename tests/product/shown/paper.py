"""A step worked out from the manual's maths, with none of the engine's code: the value of every symbol."""

import numpy as np
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from tests.product.shown.expressions import ABSOLUTE, agrees, evaluate, sigmoid

ACTIVATIONS = {  # each with its slope, from its output
    "sigmoid": (sigmoid, lambda a: a * (1 - a)),
    "tanh": (np.tanh, lambda a: 1 - a**2),
    "relu": (lambda z: np.maximum(z, 0), lambda a: 1.0 * (a > 0)),
    "linear": (lambda z: z, np.ones_like),
    "step": (lambda z: 1.0 * (z >= 0), np.zeros_like),
}


def on_paper(told, previous):
    kinds = {"softmax": Network, "network": Network, "tree": Tree, "forest": Forest}
    return kinds.get(told.settings.model, Neuron)(told, previous)


def snapped(values, *edges):
    for edge in edges:
        values = np.where(np.abs(values - edge) < ABSOLUTE / 10, edge, values)
    return values


class Paper:
    def __init__(self, told):
        self.told, self.settings, self.size = told, told.settings, len(told.rows)
        self.names = []  # of the parameters
        self.values = {}  # by symbol
        self.batch = {}  # what a symbol means inside mean(), with a row for each sample

    def scope(self, section, row):
        """What symbols mean in this row alone."""
        return {}


class Descending(Paper):
    def take_sample(self, place):
        self.row = self.told.rows[place]
        self.X, self.labels = self.told.X[self.told.rows], self.told.labels[self.told.rows]
        self.x, self.label = self.X[place], self.labels[place]
        self.old = self._without_dust(self.told.old)
        self.values |= {"x": self.x} | {f"x_{j}": x for j, x in enumerate(self.x, 1)}

    def _without_dust(self, weights):
        return weights if self.settings.l1 else snapped(weights, 0)

    def descend(self, gradient, previous):
        settings, t = self.settings, self.told.number
        self.is_weight = np.array([name.startswith("w") for name in self.names])
        self.is_trained = self.is_weight | (settings.bias and not settings.freeze_bias)
        self.gradient = gradient * self.is_trained
        self.g = self.gradient + self.is_weight * (settings.l2 * self.old + settings.l1 * np.sign(self.old))
        self.old_m, self.old_v = (previous.m, previous.v) if previous else (0 * self.g, 0 * self.g)
        self.m = self.direction = self.g
        self.v = 0.999 * self.old_v + 0.001 * self.g**2
        if settings.optimiser == "momentum":
            self.m = self.direction = settings.momentum * self.old_m + self.g
        if settings.optimiser == "adam":
            self.m = 0.9 * self.old_m + 0.1 * self.g
            self.direction = self.m / (1 - 0.9**t) / (np.sqrt(self.v / (1 - 0.999**t)) + 1e-8)
        self.new = self.old - settings.rate * self.direction
        np.testing.assert_allclose(self.told.new, self.new, rtol=1e-9, atol=1e-8, err_msg="the run differs")
        self.new = self._without_dust(self.told.new)
        self.moved = self.new != self.old
        self.values |= dict(zip(self.names, self.old, strict=True))
        self.values |= {f"new {name}": value for name, value in zip(self.names, self.new, strict=True)}
        self.values |= {"η": settings.rate, "μ": settings.momentum, "t": t}
        self.values |= {"λ_1": settings.l1, "λ_2": settings.l2}

    def of_parameters(self, which):
        """The optimiser's symbols, for one parameter or for several at once."""
        t = self.told.number
        every = {"w": self.old, "new w": self.new, "∇": self.gradient, "g": self.g}
        every |= {"m": self.old_m, "new m": self.m, "m̂": self.m / (1 - 0.9**t)}
        every |= {"v": self.old_v, "new v": self.v, "v̂": self.v / (1 - 0.999**t)}
        return {symbol: values[which] for symbol, values in every.items()}


class Neuron(Descending):
    def __init__(self, told, previous):
        super().__init__(told)
        self.take_sample(0)
        settings, model, X = self.settings, told.settings.model, self.X
        self.low = -1.0 if model == "svm" or settings.convention != "zero-one" else 0.0
        self.threshold = (self.low + 1) / 2 if model == "adaline" else 0.0
        self.threshold = self.threshold if settings.threshold is None else settings.threshold
        y = self.labels[:, 0] if model == "linear" else np.where(self.labels, 1.0, self.low)
        z = snapped(X @ self.old[:-1] + self.old[-1], 0, 1, -1, self.threshold)
        self.predictions = self.is_above(z, self.threshold)
        self.predicted = int(self.predictions[0])
        a, by_sum, half = (
            z,
            np.ones_like(z),
            "½" * (model in ("adaline", "linear") or settings.loss == "squared"),
        )
        if model == "perceptron":
            a, by_sum = self.step(z), 0 * z
        elif model == "logistic":
            a, by_sum = sigmoid(z), sigmoid(z) * sigmoid(-z)
        e = y - a
        if model == "svm" or (model == "perceptron" and settings.convention == "margin"):
            e = y * (y * z <= (model == "svm"))
        loss = {"perceptron": 1.0 * (a != y), "svm": np.maximum(0, 1 - y * z)}.get(model, e**2)
        two = 2 if half and not settings.half else 1
        is_squared, half = bool(half), half * settings.half
        by_output = -two * e
        if model == "logistic" and not is_squared:
            loss, by_output = np.logaddexp(0, (1 - 2 * y) * z), (1 - 2 * y) / sigmoid((2 * y - 1) * z)
        delta = -e if model == "perceptron" else by_output * by_sum
        inputs = np.column_stack([X, np.ones(len(X))])
        self.names = [*(f"w_{j + 1}" for j in range(X.shape[1])), "b"]
        shared_by = 1 if settings.reduce == "sum" else len(X)
        self.descend(delta @ inputs / shared_by, previous)
        costs = np.maximum(0, -e * z) if model == "perceptron" else loss / (2 if half else 1)
        penalty = settings.l2 / 2 * np.sum(self.old[:-1] ** 2) + settings.l1 * np.abs(self.old[:-1]).sum()
        self.values["J"] = costs.sum() / shared_by + penalty
        self.y, self.z, self.a, self.e, self.descended = y, z, a, e, f"{half}L"

        first = {"y": y, "z": z, "a": a, "e": e, "L": loss, "σ′": by_sum, "1 − a": sigmoid(-z)}
        first |= {f"∂{half}L/∂a": by_output, "∂a/∂z": by_sum}
        self.values |= {symbol: values[0] for symbol, values in first.items()}
        self.values |= {"ŷ": (self.low, 1)[self.predicted], "step": self.step, "the whole batch": e}
        self.values |= {"w_j": self.old[:-1], "new w_j": self.new[:-1], "x_j": self.x, "(x, 1)": inputs[0]}
        self.values["∂z/∂z"] = 1.0
        self.batch = {"e": e[:, None], "σ′": by_sum[:, None], "x_j": X, "x": X, "(x, 1)": inputs}
        self.batch |= {"L": loss, "y": 2.0 * self.labels - 1, "z": z}  # only a perceptron's cost has y
        for j, name in enumerate(self.names):
            self.batch[f"x_{j + 1}"] = inputs[:, [j]]
            self.values[f"∂z/∂{name}"] = inputs[0, j]
            self.values[f"∂{half}L/∂{name}"] = by_output[0] * by_sum[0] * inputs[0, j]
        if settings.pocket:
            self._fill_pocket(previous.pocket if previous else self.old)

    def is_above(self, z, edge):
        return z >= edge if self.settings.tie == "positive" else z > edge

    def step(self, z):
        return np.where(self.is_above(z, 0), 1.0, self.low)[()]

    def _fill_pocket(self, kept):
        sums = (snapped(self.told.X @ w[:-1] + w[-1], 0) for w in (self.new, kept))
        new, old = (np.sum(self.is_above(z, 0) != self.told.labels) for z in sums)
        self.values |= {"mistakes of the new weights": new, "mistakes of the pocket's": old}
        self.is_pocketed = new < old and self.e.any()
        self.pocket = self.new if self.is_pocketed else kept
        assert agrees(self.told.predicting, self.pocket)

    def scope(self, section, row):
        if section.phase == "cost":
            return {"y": self.batch["y"][0]}
        return {"w": self.pocket[:-1], "b": self.pocket[-1]} if section.phase == "pocket" else {}


class Network(Descending):
    def __init__(self, told, previous):
        super().__init__(told)
        self.take_sample(-1)
        settings, regresses, is_step = self.settings, not told.classes, told.settings.activation == "step"
        self.is_squared = is_squared = settings.loss == "squared" or regresses or is_step
        half, two = is_squared and settings.half, 2 if is_squared and not settings.half else 1
        shared_by = 1 if settings.reduce == "sum" else self.size
        self.hidden = settings.hidden if settings.model == "network" else ()
        outputs = 1 if settings.model == "network" and told.classes == 2 else told.classes
        outputs = self.labels.shape[1] if regresses else outputs
        activate, slope = ACTIVATIONS[settings.activation]
        last = settings.output_activation if regresses else "step" if is_step else "sigmoid"
        output, output_slope = ACTIVATIONS[last]
        layers, z, a, rest = [], [], [self.X], self.old
        for neurons in (*self.hidden, outputs):
            layer, rest = np.split(rest, [neurons * (a[-1].shape[1] + 1)])
            layers.append(layer.reshape(neurons, -1))
            z.append(a[-1] @ layers[-1][:, :-1].T + layers[-1][:, -1])
            z[-1] = snapped(z[-1], 0) if is_step else z[-1]
            a.append(activate(z[-1]))
        y = self.labels if regresses else np.eye(told.classes)[self.labels][:, -outputs:]
        if outputs > 1 and not is_squared:
            logs = z[-1] - np.logaddexp.reduce(z[-1], axis=1, keepdims=True)
            a[-1], loss = np.exp(logs), -y * logs
        else:
            a[-1], loss = output(z[-1]), np.logaddexp(0, (1 - 2 * y) * z[-1])
        slopes = [*map(slope, a[1:-1]), output_slope(a[-1])]
        by_output, delta = [two * (a[-1] - y)], [a[-1] - y]
        if is_squared:
            loss, delta = (y - a[-1]) ** 2, [by_output[0] * slopes[-1]]
        for n in reversed(range(len(self.hidden))):
            by_output.insert(0, delta[0] @ layers[n + 1][:, :-1])
            delta.insert(0, by_output[0] * slopes[n])
        self.sums, self.y, self.a, self.delta, self.layers = z[-1][-1], y[-1], a[-1][-1], delta, layers
        self.zs, self.outputs, self.slopes, self.Y, self.last = z, a, slopes, y, last
        self.predicted, scores = told.predicted[self.row], self.sums if outputs > 1 else [0, *self.sums]
        found, expected = (self.predicted, self.a) if regresses else (scores[self.predicted], max(scores))
        assert agrees(found, expected), "the run differs"
        self.values |= {"y": self.y, "z": self.sums, "a": self.a, "L": loss[-1].sum(), "ŷ": self.predicted}
        self.values["step"] = activate if is_step else lambda a: float(a > 0)
        weights = self.values["w_j"] = np.concatenate([layer[:, :-1].ravel() for layer in layers])
        penalty = settings.l2 / 2 * np.sum(weights**2) + settings.l1 * np.abs(weights).sum()
        self.values["J"] = loss.sum() / (1 + half) / shared_by + penalty
        self.scopes = {"L": {"…": loss[-1, 2:].sum()}}

        gradient, sources, by = [], [f"x_{j + 1}" for j in range(len(self.x))], f"∂{'½' * half}L/∂"
        self.batch = {name: self.X[:, j] for j, name in enumerate(sources)}
        for n, layer in enumerate(layers):
            at = f"@{n + 1}" * bool(self.hidden)
            inputs = np.column_stack([a[n], np.ones(self.size)])
            gradient.append(delta[n].T @ inputs / shared_by)
            self.values |= {f"a{at}": a[n + 1][-1], f"δ{at}": delta[n][-1]}
            for k in range(len(layer)):
                mark = (
                    k if n == len(self.hidden) and outputs > 1 and not regresses else k + 1
                )  # a class's name
                unit = f"_{mark}{at}"
                each = {"z": z[n], "a": a[n + 1], "δ": delta[n], "1 − a": sigmoid(-z[n])}
                each |= {f"{by}a": by_output[n], f"{by}z": delta[n], f"∂a{unit}/∂z": slopes[n]}
                self.batch |= {letter + unit: values[:, k] for letter, values in each.items()}
                self.scopes[f"z{unit}"] = {"…": _smaller(layer[k, :-1] * a[n][-1])}
                if n < len(self.hidden):
                    scope = {"w": layers[n + 1][:, k], "δ": delta[n + 1][-1]}
                    scope["…"] = _smaller(scope["w"] * scope["δ"])
                else:
                    scope = {"a": self.a[k], "y": self.y[k]}
                self.scopes |= dict.fromkeys([f"δ{unit}", f"{by}a{unit}", f"{by}z{unit}"], scope)
                names = [*(f"w_{mark},{j + 1}{at}" for j in range(layer.shape[1] - 1)), f"b{unit}"]
                self.names += names
                for name, value in zip(names, inputs[-1], strict=True):
                    self.values |= {f"∂z{unit}/∂{name}": value, by + name: delta[n][-1, k] * value}
        self.values |= {symbol: values[-1] for symbol, values in self.batch.items()}
        self.batch["L"] = loss.sum(axis=1)
        self.first_gradient = gradient[0][:, : None if settings.bias else -1]
        self.descend(np.concatenate([each.ravel() for each in gradient]), previous)

    def scope(self, section, row):
        return self.scopes.get(row.subject, {})


def _smaller(terms):
    """What is left out of a sum that shows its three largest terms."""
    return terms[np.argsort(-np.abs(terms), kind="stable")[3:]].sum()


class Tree(Paper):
    """It follows the printed questions, and tries every other that could have been asked."""

    def __init__(self, told, previous):
        super().__init__(told)
        depths = previous.depths if previous else {tuple(range(len(told.X))): 0}
        open_leaves = [leaf for leaf, depth in depths.items() if depth != self.settings.depth]
        self.best = max(
            self._gain(np.array(leaf), column[list(leaf)] <= edge)
            for leaf in open_leaves
            for column in told.points.T
            for edge in column[list(leaf)]
        )
        self.question = next(part for part in told.pages[0] if part.phase == "split").rows[0].remark
        column, edge = read_question(self.question)
        rows, is_yes = told.rows, told.points[told.rows, column] <= edge
        self.sides = {"yes": rows[is_yes], "no": rows[~is_yes]}
        self.depths = depths | {tuple(side): depths[tuple(rows)] + 1 for side in self.sides.values()}
        del self.depths[tuple(rows)]
        self.gain = self._gain(rows, is_yes)
        self.symbol = "V" if not told.classes else "H" if self.settings.criterion == "entropy" else "G"
        assert self.symbol == "H" or agrees(told.losses[0] - told.losses[1], self.gain), "the run differs"
        own = self.gain * len(told.X) / len(rows)
        self.values = {f"Δ{self.symbol}": own, f"{self.symbol}′": self._impurity(rows) - own}
        self.values["for the whole tree"] = self.gain

    def _impurity(self, rows):
        """Gini's is the chance that two rows drawn at random differ in class."""
        labels = self.told.labels[rows]
        if not len(rows) or not self.told.classes:
            return np.var(labels) if len(rows) else 0.0
        if self.settings.criterion == "entropy":
            return entropy(np.bincount(labels), base=2)
        return np.mean(labels[:, None] != labels)

    def _gain(self, rows, is_yes):
        node, yes, no = (len(each) * self._impurity(each) for each in (rows, rows[is_yes], rows[~is_yes]))
        return (node - yes - no) / len(self.told.X)

    def scope(self, section, row):
        rows = self.sides.get(section.phase, self.told.rows)
        y = self.told.labels[rows].ravel()
        if section.phase == "rivals" and row.subject:
            column, edge = read_question(row.remark.removesuffix(" (chosen)"))
            gain = self._gain(rows, self.told.points[rows, column] <= edge)
            assert row.remark.endswith("(chosen)") == (row.remark.split(" (")[0] == self.question)
            return {f"Δ{self.symbol}": gain * len(self.told.X) / len(rows)}
        own = {"counts": np.bincount(y, minlength=self.told.classes)} if self.told.classes else {}
        return own | {self.symbol: self._impurity(rows), "n": len(rows), "y": y, "ȳ": y.mean()}


def read_question(text):
    name, edge = text.split(" ≤ ")
    return "₁₂₃₄₅₆₇₈₉".index(name[1]), evaluate(edge, {}).value


class Forest(Paper):
    def __init__(self, told, previous):
        super().__init__(told)
        kind = RandomForestClassifier if told.classes else RandomForestRegressor
        options = {"criterion": self.settings.criterion} if told.classes else {}
        forest = kind(told.number, max_depth=self.settings.depth, random_state=self.settings.seed, **options)
        forest.fit(told.X, told.labels.ravel())
        self.tree, drawn = forest.estimators_[-1].tree_, set(forest.estimators_samples_[-1])
        assert drawn == set(told.rows), "the run differs"
        self.row = min(set(range(len(told.X))) - drawn, default=0)
        self.label = told.labels[self.row]
        self.votes = np.zeros((told.number, told.classes or 1))
        if told.classes:
            self.votes[:, forest.classes_] = [tree.predict_proba(told.X[[self.row]])[0] for tree in forest]
        else:
            self.votes[:] = [tree.predict(told.X[[self.row]]) for tree in forest]
        self.predicted = self.votes.sum(axis=0).argmax()
        self.values = {
            "n rows drawn, with replacement": len(told.X),
            "different rows among them": len(drawn),
            "rows that this tree never sees": len(told.X) - len(drawn),
            "splits": self.tree.n_leaves - 1,
            "depth": self.tree.max_depth,
            "x": told.points[self.row],
            "trees": told.number,
        }
        if not told.classes:
            self.values |= {"y": self.label, "ŷ": self.votes.mean(), "e": self.label - self.votes.mean()}

    def scope(self, section, row):
        votes = self.votes[:, int(row.remark[-1])] if row.subject == "p" and row.remark else self.votes
        return {"p": votes.mean(axis=0), "earlier trees": votes[:-1].sum(axis=0), "this tree": votes[-1]}
