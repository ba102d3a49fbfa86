"""Fractions in a lesson's text, where curly brackets otherwise hold figures."""

import re

SLASH = "\N{FRACTION SLASH}"
_PART = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
# Between double quotes, TOML reads \f as a form feed.
_TYPED = re.compile(rf"(\$)?(?:\\d?f|\f)rac{_PART}{_PART}(?(1)\$)")


def plain_fractions(text: str) -> str:
    r"""As they can be read anywhere. The window stacks them.

    >>> plain_fractions(r"$\frac{1}{2}$ of \frac{{start.b}}{\frac{1}{w}}")
    '(1)⁄(2) of ({start.b})⁄((1)⁄(w))'
    """
    while (plainer := _TYPED.sub(rf"(\2){SLASH}(\3)", text)) != text:
        text = plainer
    return text
