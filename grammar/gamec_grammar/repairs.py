"""Common mistakes, each with the edit that mends it. The first edit that makes the line fit is the one reported.

A pattern sees the line with single spaces, and with a mark where the parser got stuck: `@` is that mark with any space
before it, and `<w>` is a name or a number. Case is ignored.
"""

from __future__ import annotations

from collections.abc import Callable
from re import Match
from typing import NamedTuple


class Repair(NamedTuple):
    code: str
    pattern: str
    replacement: str | Callable[[Match[str]], str] | None  # None where no edit is known, and `advice` is the hint
    message: str  # may refer to the pattern's groups
    advice: str | None = None
    guess: bool = False  # reported only if the whole line then fits


_START = r"(?:^|(?<=[;:] ))"
_HEADER = r"(if|elif|else|while|repeat|for|together|with chance|table)\b"
_VERB = r"(?:picks?|pays?|gets?|wins?|loses?|beats?|vs|scores?)\b"
_CLAUSE = r"(?:for|from|where|seen|weighted|to|by|step|in|and|or|if|else|mod)\b"
_PLAIN = rf"(?!{_VERB}|{_CLAUSE})\w+"
_LISTS = r"\b(?:moves|from|beats|players)\b"

# fmt: off
REPAIRS = (
    # Habits from other languages
    Repair("comment-mark", r"^@(?://|/\*|%)", "#", "A comment starts with `#`."),
    Repair("comment-mark", r" // ?((?:\w+ )*\w+)@", r" # \1 ", "A comment starts with `#`; `//` divides."),
    Repair("comment-mark", r"@(?://|/\*)", " #", "A comment starts with `#`.", guess=True),
    Repair("single-quotes", r"@['‘’`]([^'‘’`\"]+)['‘’`]", r' "\1"', "Names and titles go in double quotes."),
    Repair("wrong-operator", r"@&&? ?", " and ", "Conditions are joined by `and`, not `&&`."),
    Repair("wrong-operator", r"@\|\| ?", " or ", "Alternatives are joined by `or`, not `||`."),
    Repair("wrong-operator", r"@! ?(?=[\w(])", " not ", "The opposite of a condition is written with `not`."),
    Repair("wrong-operator", r"(<w>|\))@!", None, "There is no `!` for factorials.",
           "Write `prod(1..n)`, or `comb(n, k)` to count choices."),
    Repair("wrong-operator", r"@% ?(?=[-+\w(])", " mod ", "`%` marks a percentage. The remainder is `mod`."),
    Repair("wrong-operator", rf"(?<=[0-9]) ?%@(?!{_CLAUSE}|of\b)(?=[\w(])", " mod ",
           "`%` marks a percentage. The remainder is `mod`."),
    Repair("wrong-operator", r"%@of\b", "% *", "A percentage of something is written with `*`."),
    Repair("wrong-operator", r"@%", " / 100", "`%` can only follow a written number."),
    Repair("wrong-operator", r"([=!]=)@=", r"\1", r"This comparison is written `\1`."),
    Repair("wrong-operator", r"<@>|@~ ?=|@is not\b", " !=", "Inequality is written `!=`."),
    Repair("wrong-operator", r"@(?:is|equals)\b", " ==", "Equality is written `==`.", guess=True),
    Repair("wrong-operator", r"@=([<>])", r" \1=", r"This comparison is written `\1=`."),
    Repair("wrong-operator", r"(\w+(?:\[[^]]*\])*)([-+])\2@(?=;|$)", r"\1 \2= 1", r"There is no `\2\2`."),
    Repair("wrong-operator", r"(\w+(?:\[[^]]*\])*)(?:@(/)=| ?(//|\^|\*\*)@=) ?([^;]+)", r"\1 = \1 \2\3 (\4)",
           r"There is no `\2\3=`: only `+=`, `-=` and `*=`."),
    Repair("wrong-operator", r"@:=", " =", "A value is given with `=`."),
    Repair("wrong-operator", r"@\?", None, "There is no `?`.",
           "A choice of values is written `A if CONDITION else B`."),
    Repair("single-equals", r"\b(if|elif|while|where)( [^:;\x00]*[^ :;\x00])@= ?", r"\1\2 == ",
           "A condition compares with `==`; `=` gives a variable its value."),
    Repair("single-equals", r"\(([^:;]*)@= ?", r"(\1 == ", "Two values are compared with `==`.", guess=True),
    Repair("double-equals", _START + r"((?:let |param )?\w+(?:\[[^]]*\])*)(?:@== ?([^;]*)| ?== ?([^;]*)@)",
           r"\1 = \2\3",
           "A value is given with `=`; `==` compares.", guess=True),
    Repair("filter-word", r"(\b(?:for .+? in|picks? .+?) [^;]*?)\bif\b([^;]*)@(?=[)};]|$|seen|weighted|for)",
           r"\1where\2 ",
           "Items are filtered by `where`, not `if`."),
    Repair("filter-word", r"(\bpicks? [^;]*)@(if|when|such that)\b", r"\1 where",
           r"Items are filtered by `where`, not `\2`."),
    Repair("missing-else", r"\S \bif\b(?:(?!else)[^;:])*@(?=[)},;]|$)", None, "This `if` needs an `else`.",
           "A choice of values is `A if CONDITION else B`. To act only sometimes, start with `if CONDITION:`."),
    Repair("square-brackets",
           r"\b(from|in|moves|players)(?:@\[([^][]*)\]| ?\[([^][]*@[^][]*)\])(?=:|;|$| where| seen| weighted)",
           r"\1 \2\3", "A list is written without square brackets.", guess=True),
    Repair("square-brackets", r"@\[([^][,]*)\]", r" (\1,)", "A tuple is written in round brackets.", guess=True),
    Repair("square-brackets", r"@\[((?:[^][]|\[[^][]*\])*)\]", r" (\1)", "A tuple is written in round brackets."),
    Repair("square-brackets", r"(\w+)\[([^][]*)@,([^][]*)\]", r"\1(\2,\3)",
           "Square brackets take one index. A table is looked up with round brackets."),
    Repair("foreign-word", r"^else@if\b|^@?(?:elseif|elsif)\b@?", "elif", "A further condition starts with `elif`."),
    Repair("foreign-word", r"^otherwise\b", "else", "The other branch starts with `else`.", guess=True),
    Repair("foreign-word", r"^(def|function)@(\w+\(.*?\)): ?(?:return )?(.+)", r"let \2 = \3",
           "A function is defined with `let`."),
    Repair("foreign-word", r"^(def|function)@", None, "A function is defined with `let`.",
           "It is one expression: `let f(x, y) = x + y`."),
    Repair("foreign-word", r"^(?:let )?(\w+) ?= ?lambda@([\w, ]+):", r"let \1(\2) =",
           "A function is defined with `let`."),
    Repair("foreign-word", r"\blambda@", None, "There is no `lambda`.",
           "Define a function by name: `let f(x) = 2 * x`."),
    Repair("foreign-word", _START + r"return\b", None, "There is no `return`.",
           "End the game with `Ann wins`, `tie` or `stop`. A function is one expression: `let f(x) = 2 * x`."),
    Repair("foreign-word", _START + r"print\b", None, "There is no `print`.",
           "The report shows the variables at each decision."),
    Repair("foreign-word", r"^(?:import@|from@\w+ import)", None, "There is no `import`.",
           'The functions are built in, and `table from "file.csv"` reads a table.'),
    Repair("foreign-word", _START + r"(pass|end|endif|end@if|done)@?$", None, "This line does nothing here.",
           "Delete it: a block ends with its indentation. To end the game, write `stop`."),
    Repair("foreign-word", _START + r"draw@(?=;|$)", "tie", "A drawn game is written `tie`."),
    Repair("foreign-word", r"^(?:const|define)@", "let ", "A constant is declared with `let` or `param`.", guess=True),
    Repair("foreign-word", r"^(?:var|set|int)@", "", "A variable needs no declaration.", guess=True),
    Repair("foreign-word", r"\w@\.\w+", None, "Values have no methods or fields.",
           "Use a function, as in `len(cards)`, an index, as in `score[Ann]`, or an operator, as in `cards -= {x}`."),
    # Ranges
    Repair("range-dots", r"@(?:\.\.\.|…) ?", "..", "A range is written with two dots.", guess=True),
    Repair("range-dots", r"@(?:\.\.\.|…)", None, "A range is written with two dots.",
           "Write its ends only, as in `1..5`."),
    Repair("range-dots", r"(\b(?:from|in|moves)\b[^;]*)@(?:to|through) ", r"\1..", "A range is written with two dots."),
    Repair("range-dots", r"(?<=[0-9])@to ", "..", "A range is written with two dots.", guess=True),
    Repair("wrong-word", r"(\.\.[^;]*)@by\b", r"\1 step", "The stride of a range follows `step`."),
    # Numbers
    Repair("ambiguous-number", r"(?<![0-9.])([1-9][0-9]{0,2})\x00((?:,[0-9]{3})+)(?![0-9])",
           lambda found: found[1] + found[2].replace(",", ""), "A number is written without commas.", guess=True),
    Repair("ambiguous-number", r"(?<=[0-9])\x00,(?=[0-9])", ".", "A decimal is written with a point.", guess=True),
    # Colons
    Repair("wrong-word", r"^(.*\b(?:wins|loses|tie|stop|break|continue))@if ([^:;]*)$", r"if \2: \1",
           "The condition comes first."),
    Repair("missing-colon", _START + _HEADER + r"([^:]*)@(?:then|do|\{)(?!\w):?", r"\1\2:",
           r"A colon must end this `\1`."),
    Repair("wrong-word", r"^repeat@(<w>) times", r"for _ in 1..\1", "A loop of fixed length is written with `for`."),
    Repair("wrong-word", r"^repeat@until ([^:]*):?", r"while not (\1):",
           "A loop with a condition is written with `while`."),
    Repair("wrong-word", r"^else@(?=.+:)", "elif ", "A branch with a condition starts with `elif`.", guess=True),
    Repair("missing-colon", _START + _HEADER + r"([^:]*)@$", r"\1\2:", r"A colon must end this `\1`.", guess=True),
    Repair("missing-colon", r"^moves for (<w>)@", r"moves for \1: ", "A colon must follow the player's name.",
           guess=True),
    Repair("missing-colon", _START + r"(if|elif|else|while|with chance)\b([^:]*?),?@,? ?(?=\w)", r"\1\2: ",
           r"A colon must end this `\1`.", guess=True),
    Repair("extra-colon", r"^(players|moves|game|first to)@: ?", r"\1 ", r"No colon follows `\1`."),
    Repair("extra-colon", r"^(param|let) (\w+)@: ?", r"\1 \2 = ", r"A `\1` is given its value with `=`."),
    Repair("extra-colon", r"@:$", "", "This line opens no block, so it takes no colon.", guess=True),
    Repair("empty-table", r"^table\b[^:]*:.", None, "A table's rows start on the line after `table:`."),
    # Plain English
    Repair("wrong-word", r"^game@([^\"]+)$", r'game "\1"', "A title goes in quotes.", guess=True),
    Repair("wrong-word", r"^(table\b.*\bfrom)@([^\"]+)$", r'\1 "\2"', "A file's name goes in quotes."),
    Repair("wrong-word", r"^(first to [^;]*?)(?:@(?:wins|points)\b.*)", r"\1", "Only the goal follows `first to`.",
           guess=True),
    Repair("wrong-word", r"(\b(?:for|scores|pays|gets) [^;]*)@(?:points?|steps?)\b", r"\1", "An amount has no unit.",
           guess=True),
    Repair("wrong-word", r"\bboth(?:@| )(?:players )?(?:picks|chooses?|plays?)\b|\bboth@players pick\b", "both pick",
           "Two players pick at once with `both pick`."),
    Repair("wrong-word", r"@(pick|pay|get|win|lose|beat|score)\b", r" \1s", r"The word is `\1s`.", guess=True),
    Repair("wrong-word", r"@(chooses?|plays?|selects?|draws?|rolls?)\b", " picks",
           r"A choice is made with `picks`, not `\1`.",
           guess=True),
    Repair("wrong-word", r"(\bpicks? [^;]*)@(in|of|among)\b", r"\1 from",
           r"The options of a pick follow `from`, not `\2`."),
    Repair("wrong-word", r"\bpicks? from@", None, "A pick needs a name for what is picked.",
           "Write, for example, `Ann picks x from rock, paper`."),
    Repair("wrong-word", r"^for (?:each@)?(<w>)@?(?: ?from\b| ?=| in\b)", r"for \1 in",
           "A loop is written `for x in LIST:`.",
           guess=True),
    Repair("wrong-word", r"\bwith@(?:probability|prob)\b", "with chance", "A random branch starts with `with chance`."),
    Repair("wrong-word", r"\bwith@(\S+) chance\b", r"with chance \1", "The chance follows the words `with chance`."),
    Repair("wrong-word", r"\bpays ([^\W\d]\w*)@([^;]+)", r"pays \2 to \1",
           "The amount comes first, then `to` and who is paid.",
           guess=True),
    Repair("wrong-word", r"(\bbeats [^;]*)@(by|with|scores|:) ?", r"\1 for ",
           r"What a win scores follows `for`, not `\2`."),
    Repair("wrong-word", r"(\bbeats [^;]*)@(?=[0-9])", r"\1 for ", "What a win scores follows `for`.", guess=True),
    Repair("wrong-word", r"(\bbeats [^;]*)@or\b", r"\1 and", "Beaten moves are joined by commas or `and`."),
    Repair("wrong-word", r"(\bvs [^;]*)@(?:=|:|pays|gives|for) ?", r"\1 scores ",
           "The payoff of a pair follows `scores`."),
    Repair("wrong-word", r"^(<w>) (?:loses@to|is@beaten by) (<w>)|^(<w>)@is beaten by (<w>)", r"\2\4 beats \1\3",
           "A rule names the winner first, with `beats`."),
    Repair("wrong-word", r"^(<w>)@(?:ties|draws)(?: with)? (<w>)", r"\1 vs \2 scores 0",
           "A tie needs no rule: pairs that no rule names score 0."),
    Repair("wrong-word", r"\bwins@against\b", "beats", "A rule is written with `beats`."),
    Repair("wrong-word", r"\b(?:wins|loses)@(?=[0-9])", None, "`wins` and `loses` end the game, and take no amount.",
           "For a payment, write `Bob pays 3` or `Ann gets 3`."),
    Repair("one-winner", r"^<w>(?:, <w>)+@beats?\b", None, "A `beats` rule has one winner.",
           "Write a rule for each winner."),
    Repair("missing-comma", r"(\b(?:players|pick|seen by) [^;]*)@and\b", r"\1,", "These names are parted by commas."),
    Repair("extra-comma", r",@(?=$|[;:,])", "", "Nothing follows this comma."),
    Repair("missing-operator", r"(?<![\w.])([0-9]+)\x00(st|nd|rd|th)\b", r'"\1\2"',
           "A name that starts with a digit needs quotes."),
    Repair("missing-operator", r"(?<=[0-9)])\x00(?=[^\W\d]|\()", " * ", "A product needs `*`."),
    Repair("missing-operator", r"(?<=[0-9)])@x(?= [\w(])", " *", "A product is written with `*`.", guess=True),
    Repair("wrong-operator", r"(?<=[\w)])\x00?([²³])", None, r"A power is not written with `\1`.",
           "Write `x^2` or `x^3`."),
)

# Tried after misspelt keywords, since these fit almost any pair of words.
LAST_RESORTS = (
    Repair("wrong-word", r"^(?!moves|players|let|param)([^\W\d]\w*|\"\d+\")@([a-z]+s) (?=[^\W\d]|\")(?!beats|vs)",
           r"\1 beats ",
           r"A rule is written with `beats`, not `\2`.", guess=True),
    Repair("missing-comma", rf"(players|(?:moves|from)(?= \w+@\w+ {_PLAIN})) (\w+@{_PLAIN}(?: {_PLAIN})*)",
           lambda found: f"{found[1]} {', '.join(found[2].split())}", "Items are parted by commas.", guess=True),
    Repair("name-with-space", rf"(?<![\w\"])((?!{_LISTS}|let\b|param\b)[^\W\d]\w*)@({_PLAIN}(?: {_PLAIN})*)",
           r'"\1 \2"',
           r"`\1 \2` is more than one word. One name needs quotes; several need commas.", guess=True),
    Repair("missing-comma", r"(?<=[\w\")])@(?=[\w\"(])", ", ", "Items are parted by commas.", guess=True),
)
# fmt: on
