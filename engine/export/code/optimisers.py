"""Penalties and optimisers, as source that neurons and networks share."""

from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import descent

OPTIMISERS = {
    "momentum": """\
class Momentum:
    m = 0.0

    def __call__(self, g):
        self.m = {momentum!r} * self.m + g
        return self.m
""",
    "adam": """\
class Adam:
    m, v, t = 0.0, 0.0, 0

    def __call__(self, g, b1={b1!r}, b2={b2!r}):
        self.t += 1
        self.m = b1 * self.m + (1 - b1) * g
        self.v = b2 * self.v + (1 - b2) * g**2
        m = self.m / (1 - b1**self.t)
        v = self.v / (1 - b2**self.t)
        return m / (np.sqrt(v) + {epsilon!r})
""",
}


def definition(settings: Settings) -> str:
    """The optimiser's class, which turns a gradient into a direction; empty for plain descent."""
    source = OPTIMISERS.get(settings.optimiser, "")
    return (
        source
        and source.format(
            momentum=settings.momentum, b1=descent.BETA_1, b2=descent.BETA_2, epsilon=descent.EPSILON
        )
        + "\n\n"
    )


def creation(settings: Settings, *, layered: bool = False) -> list[str]:
    if settings.optimiser not in OPTIMISERS:
        return []
    made = f"{settings.optimiser.title()}()"
    return [f"self.for_{name} = " + (f"[{made} for w in self.w]" if layered else made) for name in "wb"]


def descend(settings: Settings, for_w: str, for_b: str, index: str = "") -> list[str]:
    """Lines that step w and b against these gradients. `index` picks a layer."""
    w = f"self.w{index}"
    pulls = (settings.l2, w), (settings.l1, f"np.sign({w})")
    penalties = [f"{strength!r} * {pull}" for strength, pull in pulls if strength]
    lines = [f"dw = {for_w}"]
    if penalties:
        lines.append(f"dw += {' + '.join(penalties)}  # penalty")
    if settings.bias:
        lines.append(f"db = {for_b}")
    for name in "wb" if settings.bias else "w":
        direction = f"self.for_{name}{index}(d{name})" if settings.optimiser in OPTIMISERS else f"d{name}"
        lines.append(f"self.{name}{index} -= self.rate * {direction}")
    return lines
