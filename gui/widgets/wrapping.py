"""Korean is read in words, but Qt would end a line after any syllable."""

import re

WORD_JOINER = "\u2060"
HANGUL_GAP = re.compile(r"(?<=[가-힣])(?=[가-힣(])|(?<=[\w%)>”])(?=[가-힣])")


def in_whole_words(text: str) -> str:
    """`text`, with an invisible joiner wherever a line must not end."""
    return HANGUL_GAP.sub(WORD_JOINER, text)
