"""Linear regression: Adaline with the label itself as the target y, and no threshold.

The sum z is the prediction, and each step is  w ← w + η·(y − z)·x,  b ← b + η·(y − z).
"""

from neuronscope.engine.models.adaline import Adaline


class LinearRegression(Adaline):
    @property
    def threshold(self) -> float:
        """Nothing is decided by it."""
        return 0.0
