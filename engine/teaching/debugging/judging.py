"""From a trace to a verdict on each model that the program trains."""

from collections.abc import Mapping
from typing import Any

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.verdict import Verdict


def judge(trace: Trace, required: Mapping[str, Any] = {}) -> list[Verdict]:
    """There is always at least one. `required` holds settings, and variables for any of `ROLES`."""
    line = trace.crash.line if trace.crash else None
    return [Verdict("unsure", [_("No loop was found that changes weights step by step.")], line=line)]
