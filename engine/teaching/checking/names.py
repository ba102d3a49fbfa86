"""What students call the columns of a log."""

import re
import unicodedata
from functools import lru_cache

WEIGHTS, COUNTERS = ("weight", "bias"), ("step", "epoch", "sample")
_WORDS = {
    "weight": r"w|ws|wts?|wgts?|weights?|weightvector|coefs?|coeffs?|coefficients?|thetas?|θ|betas?|β|params?"
    r"|parameters|slope|가중치|기울기|웨이트",
    "bias": r"b[0-9]{0,3}|wb|wtb|bias|biases|biasweight|wbias|intercept|절편|y절편|편향|바이어스",
    "step": r"steps?|t|k|iter|itr|iterations?|it|updates?|스텝|단계|반복",
    "epoch": r"epochs?|ep|pass|에포크|에폭|에포치",
    "sample": r"samples?|i|idx|index|row|example|batch|샘플",
    "loss": r"(?:train|training|total|sum|avg|mean|epoch|log|n|num)?"
    r"(?:loss|losses|costs?|mse|sse|bce|crossentropy|errors?|err|mistakes|misclassifi[a-z]+)"
    r"|(?:총|평균)?(?:손실|비용|오차|오류|에러|오분류)(?:값|합|함수)?",
}
_ANOTHER_THING = re.compile(
    r"(?i)\b(?:delta|grad|gradients?|changes?|norm|shape|decay|val|validation|test)\b|변화|그래디언트|검증|테스트"
    r"|\bdot\b|\(\w+, ?\w+\)\W*:|\w ?[@*·] ?\w"  # a product with the weights
)
_EARLIER = re.compile(r"(?i)\b(?:old|prev|previous|before(?! training))\b|이전|(?:갱신|업데이트|수정) 전")
_KIND = r"(?P<kind>w|weights?|b|bias|biases)"
_LAYER = (
    r"(?:(?P<first>h|ih|xh|hidden|inputhidden|inputtohidden)|(?P<last>o|ho|hy|out|output|hiddenoutput"
    r"|hiddentooutput)|(?:fc|layer|linear|hidden|l)(?P<number>[0-9]))(?:layer)?"
)
LAST_LAYER = 99
_NEW = re.compile(r"^(new|updated|next|self|final|initial)|(new|after|updated|next)$")
_OLD = re.compile(r"^(old|prev)|(old|before|prev)$")


def squeezed(name: str) -> str:
    """
    >>> squeezed(" W₁ "), squeezed("w[0]"), squeezed("coef_")
    ('w1', 'w0', 'coef')
    """
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _by_layer(word: str) -> str:
    """
    >>> [_by_layer(word) for word in ("weightsinputhidden", "outputbias", "fc2weight", "bias2", "who")]
    ['w1', 'b99', 'w2', 'b2', 'w99']
    """
    if found := re.fullmatch(_KIND + _LAYER, word) or re.fullmatch(_LAYER + _KIND, word):
        return f"{found['kind'][0]}{found['number'] or (1 if found['first'] else LAST_LAYER)}"
    return re.sub(r"^(?:bias|biases|편향|절편)(?=[0-9]+$)", "b", word)


def spelt(name: str) -> str:
    """Without its marks and its age, and with a layer as a number."""
    return _by_layer(_OLD.sub("", _NEW.sub("", squeezed(name))))


@lru_cache(4096)
def role_of(name: str) -> tuple[str, int | None]:
    """What a column holds, or "" if its name does not say; and a weight's number, if it has one.

    >>> role_of("weight_2"), role_of("new b"), role_of("rate")
    (('weight', 2), ('bias', None), ('', None))
    >>> role_of("가중치(w1)"), role_of("bias (b)"), role_of("gradient (w1)")
    (('weight', 1), ('bias', None), ('', None))
    """
    if glossed := re.fullmatch(r"([^()]+)\((\D[^()]*)\)\s*", name):
        word_role, symbol_role = map(role_of, glossed.groups())
        if word_role[0] and word_role[0] == symbol_role[0]:
            return symbol_role if word_role[1] is None else word_role
    if name == "c":  # as in m·x + c; a capital C is a setting
        return "bias", None
    word = spelt(name)
    if numbered := re.fullmatch(rf"(?:{_WORDS['weight']})x?([0-9]{{1,6}})", word):
        return "weight", int(numbered[1])
    return next((role for role, words in _WORDS.items() if re.fullmatch(words, word)), ""), None


@lru_cache(4096)
def names_in(label: str) -> tuple[str, ...]:
    """What the words before a printed number name, each in one spelling.

    >>> names_in("Cost after iteration"), names_in("변경된 가중치="), names_in("delta w:")
    (('loss', 'step'), ('w',), ())
    """
    if _ANOTHER_THING.search(label):
        return ()
    label = re.sub(r"(?i)\b(bias) weight|\b(?:epochs|iterations|steps)\b", r"\1", label)
    label = re.sub(r"(?i)\b(hidden|output)(?: layer)? (weights|bias|biases)\b", r"\1_\2", label)
    label = re.sub(
        r"(?i)\b(weights?|bias|biases) \(?((?:input.)?hidden(?:.output)?|output)\b",
        lambda found: f"{found[1]}_{squeezed(found[2])}",
        label,
    )
    names = []
    for word in re.findall(r"[^\W\d][\w.]*", label):
        role, number = role_of(word)
        if role in WEIGHTS:
            age = "old " if is_old(word) or _EARLIER.search(label) else ""
            bias = spelt(word) if re.fullmatch(r"b[0-9]+", spelt(word)) else "b"
            names.append(age + (bias if role == "bias" else f"w{'' if number is None else number}"))
        elif role:
            names.append(role)
    if "w" in names and any(re.fullmatch(r"w\d+", name) for name in names):  # “weights: w1 = …”
        return tuple(names[names.index("w") + 1 :] or names)
    return tuple(dict.fromkeys(names))


def is_old(name: str) -> bool:
    return bool(_OLD.search(squeezed(name)))


def names_feature(name: str, feature: str) -> bool:
    """Whether a column is called `feature`, alone or with a word for weight."""
    word, weight = re.escape(squeezed(feature)), _WORDS["weight"]
    return bool(word and re.fullmatch(rf"(?:{weight})?{word}|{word}(?:{weight})", squeezed(name)))
