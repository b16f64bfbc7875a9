"""The values of numbers and of quoted text."""

from __future__ import annotations

import re
from fractions import Fraction

from gamec_grammar.nodes import Name, Number, Span
from gamec_grammar.problems import refusal, shorten
from gamec_grammar.text import control_character, describe_character, normalise_name
from gamec_grammar.tokens import Token

# Below 640, the least limit that a host program can set on Python's conversion of text to integers.
MAX_DIGITS = 600
MAX_EXPONENT = 1000


def number_value(text: str, span: Span) -> Fraction:
    """The value of an unsigned decimal such as `12`, `.5` or `1e-7`."""
    digits, _, exponent = text.lower().partition("e")
    if len(text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
        hint = f"A number may be written with up to {MAX_DIGITS} digits and an exponent of up to ±{MAX_EXPONENT}."
        raise refusal("number-too-large", f"The number {shorten(text)} has too many digits.", span, hint)
    return Fraction(text) if exponent or "." in digits else Fraction(int(digits))


def number(token: Token) -> Number:
    if token.text.endswith("%"):
        return Number(token.span, number_value(token.text.rstrip(" %"), token.span) / 100, percent=True)
    return Number(token.span, number_value(token.text, token.span))


def quoted_text(token: Token) -> str:
    """What stands between the quotes. A backslash before anything but a quote or a backslash is itself."""
    return printable(re.sub(r'\\(["“”\\])', r"\1", token.text[1:-1]), token.span)


def printable(text: str, span: Span) -> str:
    if character := control_character(text):
        message = f"This text holds the control character {describe_character(character)}."
        raise refusal("control-character", message, span, "Delete it, or type the text again.")
    return text


def name(token: Token) -> Name:
    if token.kind != "QUOTED":
        return Name(token.span, token.text)
    text = normalise_name(quoted_text(token))
    if not text:
        raise refusal("empty-name", "There is no name between these quotes.", token.span)
    return Name(token.span, text, quoted=True)
