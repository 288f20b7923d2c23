"""Lines that say something as a rulebook would, each with the way in which this language says it."""

import re
from typing import NamedTuple

from interpreter.language.syntax.errors.bad_line import BadLine
from interpreter.language.syntax.lexer import LineError

_LONGEST = 300  # characters


class Phrase(NamedTuple):
    pattern: str  # for the start of a step that does not parse, with one space between its words
    message: str
    hint: str  # it may use the pattern's groups


_PHRASES = (
    Phrase(
        r"(zone|track) (\w+)\b.*? (\d+) ?(?:by|x|\*) ?(\d+)",
        'a grid is declared with two "per" parts',
        r'start the line with "\1 \2 per 1 to \3 per 1 to \4", and write \2(row, column) for one place in it',
    ),
    Phrase(r"(?:sort|order|arrange) (\S+) by (.+)", "no statement sorts", r'write "move sorted(\1, \2) to \1"'),
    Phrase(
        r"draw (\S+) from (\S+) to (?:the )?bottom of (.+)",
        '"draw" always puts pieces on top',
        r'write "move top(\2, \1) to bottom of \3"',
    ),
    Phrase(
        r"draw (\S+) from (?:the )?bottom of (\S+) to (.+)",
        '"draw" always takes pieces from the top',
        r'write "move first(\2, \1) to \3"',
    ),
    Phrase(
        r"(?:eliminate|knock out) (\S+)$|(\S+) (?:is|are) (?:eliminated|out|knocked out|dead|defeated)\b",
        'a player is put out with "loses"',
        r'write "\1\2 loses"; or, for only a while, "\1\2 sits out"',
    ),
    Phrase(r"(?:repeat|loop) forever", '"repeat" goes on for ever by itself', 'write "repeat:"'),
    Phrase(
        r"(\S+) may(?! (?:secretly )?choose)",
        '"may" goes only with "choose"',
        r'write "\1 chooses:" with two entries under it, such as "Do it": … and "Pass": do nothing',
    ),
    Phrase(
        r"shuffle (.+) (?:back )?(?:in|into) (\S+)$",
        '"shuffle" moves nothing',
        r'write "move \1 to \2; shuffle \2"',
    ),
    Phrase(
        r"shuffle (.+) (?:under|beneath|to (?:the )?bottom of) (\S+)$",
        '"shuffle" moves nothing',
        r'write "move shuffled(\1) to bottom of \2"',
    ),
)


def explain_phrase(line: BadLine) -> LineError | None:
    first, last = line.step[0], line.step[-1]
    gaps = (" " * (before.end != token.start) for before, token in zip(line.step, line.step[1:], strict=False))
    written = first.text + "".join(gap + token.text for gap, token in zip(gaps, line.step[1:], strict=True))
    for phrase in _PHRASES if len(written) <= _LONGEST else ():
        if found := re.match(phrase.pattern, written, re.IGNORECASE):
            return LineError(first.span.through(last.span), "other-words", phrase.message, found.expand(phrase.hint))
    return None
