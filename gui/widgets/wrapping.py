"""Qt would end a line after any Korean syllable, and in the middle of “e = 0”."""

import re

WORD_JOINER = "\u2060"
HANGUL_GAP = re.compile(r"(?<=[가-힣])(?=[가-힣(])|(?<=[\w%)>”])(?=[가-힣])")
RELATION = re.compile(r" ([=≠≈<>≤≥]) ")


def in_whole_words(text: str) -> str:
    """`text`, with an invisible joiner or an unbreakable space wherever a line must not end."""
    return RELATION.sub("\xa0\\1\xa0", HANGUL_GAP.sub(WORD_JOINER, text))
