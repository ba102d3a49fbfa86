"""How well some typing fits a name. Hangul is compared key by key, so half a syllable already matches."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

# The standard keyboard's keys for first consonants, vowels and last consonants, in Unicode's order.
FIRST = "r r s e e f a q q t t d w w c z x v g"
VOWELS = "k o i o j p u p h hk ho hl y n nj np nl b m ml l"
LAST = "r r rt s sw sg e f fr fa fq ft fx fv fg a q qt t t d w c z x v g"
KEYS = {
    first + place: keys
    for first, listed in ((0x1100, FIRST), (0x1161, VOWELS), (0x11A8, LAST))
    for place, keys in enumerate(listed.split())
} | {0x111A: "fg", 0x1121: "qt"}  # two pairs that, standing alone, decompose to neither range
HANGUL = re.compile("[ㄱ-ㅣ가-힣\u1100-\u11ff]")
CONSONANTS = re.compile("[ㄱ-ㅎ]{2,}")
LIKENESS = 0.75


@lru_cache(maxsize=4096)
def keys_of(text: str) -> str:
    """
    >>> keys_of("학습률"), keys_of("Naïve x₁")
    ('gkrtmqfbf', 'naive x1')
    """
    letters = unicodedata.normalize("NFKD", text).casefold().translate(KEYS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def fit(typed: str, name: str, *, forgiving: bool = True) -> float:
    """From 0, for no match, to about 1. Every typed word must be found, in any order."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", typed))
    fits = [_fit_word(word, name, forgiving) for word in words]
    if not name or not fits or not all(fits):
        return 0
    covered = len(keys_of("".join(words))) / len(keys_of(name))
    return 0.8 * sum(fits) / len(fits) + 0.2 * min(covered, 1)


def _fit_word(word: str, name: str, forgiving: bool) -> float:
    keys, is_hangul = keys_of(word), bool(HANGUL.search(word))
    parts = re.findall(r"\w+", name)
    alike = [keys_of(part) for part in parts if bool(HANGUL.search(part)) == is_hangul]
    if any(part.startswith(keys) for part in alike):
        return 1 if keys in alike else 0.9
    if is_hangul and any(rest.startswith(keys) for rest in _from_each_syllable(name)):
        return 0.8
    if not forgiving:
        return 0
    if CONSONANTS.fullmatch(word):
        initials = "".join(keys_of(syllable)[0] for syllable in HANGUL.findall(name))
        if keys in initials:
            return 0.7
    if len(keys) < 3:
        return 0
    if not is_hangul and keys in "".join(alike):
        return 0.6
    if any(keys_of(part).startswith(keys) for part in parts):  # typed with the other language's keyboard
        return 0.55
    return 0.5 * max((_likeness(keys, part) for part in alike), default=0) if len(keys) > 3 else 0


def _from_each_syllable(name: str) -> list[str]:
    """Korean joins words, and people differ on where the spaces go."""
    joined = name.replace(" ", "")
    return [keys_of(joined[found.start() :]) for found in HANGUL.finditer(joined)]


def _likeness(keys: str, part: str) -> float:
    """Allows for a slip of the finger, after the first letter."""
    if keys[0] != part[:1]:
        return 0
    ratio = max(SequenceMatcher(None, keys, part[: len(keys) + more]).ratio() for more in (0, 1))
    return ratio if ratio >= LIKENESS else 0
