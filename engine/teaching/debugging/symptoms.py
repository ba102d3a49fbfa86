"""The usual notice, for a program that is right and yet does not learn."""

from neuronscope.engine.teaching.debugging.verdict import Verdict


def notice_on(verdict: Verdict) -> list[str]:
    return []
