"""What students call the columns of a log."""

import re
import unicodedata

_WORDS = {
    "weight": r"w|weights?|coefs?|coefficients?|theta|θ|beta|β|params?|slope|가중치|기울기",
    "bias": r"b|b0|wb|bias|biases|intercept|절편|y절편|편향|바이어스",
    "step": r"steps?|t|k|iter|iterations?|it|updates?|스텝|단계|반복",
    "epoch": r"epochs?|ep|pass|에포크|에폭",
    "sample": r"samples?|i|idx|index|row|example|batch|샘플",
}
_NEW = re.compile(r"^(new|updated|next|self)|(new|after|updated|next)$")
_OLD = re.compile(r"^(old|prev)|(old|before|prev)$")


def squeezed(name: str) -> str:
    """
    >>> squeezed(" W₁ "), squeezed("w[0]"), squeezed("coef_")
    ('w1', 'w0', 'coef')
    """
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def role_of(name: str) -> tuple[str, int | None]:
    """What a column holds, or "" if its name does not say; and a weight's number, if it has one.

    >>> role_of("weight_2"), role_of("new b"), role_of("loss")
    (('weight', 2), ('bias', None), ('', None))
    >>> role_of("가중치(w1)"), role_of("bias (b)"), role_of("gradient (w1)")
    (('weight', 1), ('bias', None), ('', None))
    """
    if glossed := re.fullmatch(r"([^()]+)\((\D[^()]*)\)\s*", name):
        word_role, symbol_role = map(role_of, glossed.groups())
        if word_role[0] and word_role[0] == symbol_role[0]:
            return symbol_role if word_role[1] is None else word_role
    word = _OLD.sub("", _NEW.sub("", squeezed(name)))
    if numbered := re.fullmatch(rf"(?:{_WORDS['weight']})x?([0-9]{{1,6}})", word):
        return "weight", int(numbered[1])
    return next((role for role, words in _WORDS.items() if re.fullmatch(words, word)), ""), None


def is_old(name: str) -> bool:
    return bool(_OLD.search(squeezed(name)))


def names_feature(name: str, feature: str) -> bool:
    """Whether a column is called `feature`, alone or with a word for weight."""
    word, weight = re.escape(squeezed(feature)), _WORDS["weight"]
    return bool(word and re.fullmatch(rf"(?:{weight})?{word}|{word}(?:{weight})", squeezed(name)))
