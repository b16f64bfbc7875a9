"""Syntax colouring of `.game` files. Pygments finds this lexer by its entry point, as `game` or `gamec`."""

from __future__ import annotations

import re
from typing import ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from gamec_grammar import KEYWORDS
from gamec_grammar.tokens import NUMBER, QUOTED

_TRUTHS = frozenset({"true", "false"})
_OPERATORS = frozenset({"and", "or", "not", "in", "mod"})


class GameLexer(RegexLexer):
    """A keyword that serves as a name is coloured as a keyword, except where it is assigned to."""

    name = "gamec"
    aliases = ["gamec", "game"]  # noqa: RUF012
    filenames = ["*.game"]  # noqa: RUF012
    flags = re.IGNORECASE | re.MULTILINE

    tokens: ClassVar = {
        "root": [
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (QUOTED, String),
            (rf"{NUMBER}%?", Number),
            (r"[^\W\d]\w*(?= *[-+*]?=(?!=))", Name),
            (words(sorted(_TRUTHS), suffix=r"\b"), Keyword.Constant),
            (words(sorted(_OPERATORS), suffix=r"\b"), Operator.Word),
            (words(sorted(KEYWORDS - _TRUTHS - _OPERATORS), suffix=r"\b"), Keyword),
            (r"[^\W\d]\w*(?=\()", Name.Function),
            (r"[^\W\d]\w*", Name),
            (r"\.\.|[-+*/^=!<>−×≤≥≠]+", Operator),
            (r"[()\[\]{},:;.|]", Punctuation),
            (r".", Text),
        ]
    }
