"""Dice as people type them."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from string import ascii_lowercase, ascii_uppercase
from typing import TYPE_CHECKING

from app.dice.reading import Doubt, Reading, Tree
from app.dice.roll import Roll, Roller
from app.dice.terms import MOST_DICE, DiceError, Hand, Term

if TYPE_CHECKING:
    from lark import Lark

__all__ = ["DiceError", "Expression", "parse"]

LONGEST = 500
EXAMPLE = "Write dice like 2d6+3."

# Both tables swap one character for one, so a place in the text means the same before and after.
LOOKALIKES = {full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–—‐‑‒×✕∗·÷⁄\t\n\xa0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u2060\u3000", "------****//" + " " * 12
)
SHAPE = str.maketrans(ascii_uppercase + "123456789", ascii_lowercase + "0" * 9)

DICE_BEFORE_THE_WORDS = re.compile(
    r"""(?: \[ [^\[\]]* \] | [^ #]
        | [ ]++ (?= [-+*/<>=≤≥!%){},\[] | \.?0++ (?! st|nd|rd|th )
                  | \( (?! [ ]* [^\W\d]{2,}+ (?! [ ]* \( ) (?<! df ) )
                  | (?: floor|ceil|round|abs ) [ ]* \(
                  | (?: d[fhl]? | k[hl]? | xo? ){0,3} (?: r[or]? | cs | f | min | max ) [ ]* [0<>=≤≥]
                  | (?! x- ) (?: d[fhl]? | k[hl]? | xo? ){1,3} (?! [^\W\d] | ['’] ) )
        )*+""",
    re.VERBOSE,
)
"""In a shape, this stops at a #, or at a space before something that is not notation."""


@dataclass(slots=True)
class Expression:
    term: Term
    comment: str
    dice_count: int
    """The most dice that it starts with, before any are thrown again."""

    def __str__(self) -> str:
        """How it was read. Reading this again gives the same roll."""
        return str(self.term)

    def roll(self, roller: Roller, most_dice: int = MOST_DICE) -> Roll:
        hand = Hand(roller, most_dice, [])
        total = self.term.roll(hand)
        number = total.numerator if total.denominator == 1 else float(total)
        return Roll(total=number, dice=hand.dice, notation=str(self.term))

    def maximum(self) -> Fraction:
        """Maximum damage: the greatest total without explosions."""
        return Fraction(self.term.span(0)[1])


@lru_cache(maxsize=256)
def parse(text: str) -> Expression:
    """Cached, because the dice on a sheet are read again whenever it is saved, shown or rolled from."""
    expression, doubts = read(text)
    if not doubts:
        return expression
    questions = list(dict.fromkeys(doubt.question for doubt in doubts))
    choices, faults = {}, []
    for answers in product((0, 1), repeat=len(questions)):
        spelled = text
        for question, start, end, spellings in sorted(doubts, key=lambda doubt: -doubt.start):
            spelled = spelled[:start] + spellings[answers[questions.index(question)]] + spelled[end:]
        try:
            choices[spelled] = str(read(spelled)[0])
        except DiceError as fault:
            faults.append(fault)
    if not choices:
        raise faults[0]
    raise DiceError(f"{' '.join(questions)} Write {' or '.join(choices.values())}.", choices)


def read(typed: str) -> tuple[Expression, list[Doubt]]:
    text = typed.translate(LOOKALIKES)
    shape = text.translate(SHAPE)
    found = DICE_BEFORE_THE_WORDS.match(shape, 0, LONGEST + 20)
    end = found.end() if found else 0
    if end > LONGEST:
        raise DiceError(f"A roll can be at most {LONGEST} characters long, before its comment.")
    words = text[end:].lstrip()
    comment = typed[len(typed) - len(words) + words.startswith("#") :].strip()
    tree = tree_of(shape[:end])
    if isinstance(tree, int):
        raise DiceError(what_is_wrong(text[:end], tree, comment))
    reading = Reading(text)
    return Expression(reading.term(tree), comment, reading.dice_count), reading.doubts


@cache
def parser() -> "Lark":
    from lark import Lark

    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


@lru_cache(maxsize=1024)
def tree_of(shape: str) -> Tree | int:
    """The tree, or the place where the grammar gave up.

    A shape is a text with every digit turned to 0. People roll endless numbers but few shapes, so Lark seldom runs.
    """
    from lark import UnexpectedInput, UnexpectedToken

    try:
        return parser().parse(shape)
    except UnexpectedInput as error:
        at_the_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        return len(shape) if at_the_end else error.pos_in_stream or 0


def what_is_wrong(text: str, place: int, comment: str) -> str:
    if not text.strip():
        return f"There is nothing to roll. {EXAMPLE}"
    if place == len(text):
        if text.count("(") > text.count(")") or text.count("{") > text.count("}"):
            return "That is unfinished: a bracket is never closed."
        instead = f", not “{comment.split()[0][:20]}”" if comment else ""
        return f"That is unfinished: a number or dice must follow “{text.strip()[-20:]}”{instead}."
    start = len(text[:place].rstrip(ascii_lowercase + ascii_uppercase)) if text[place].isalpha() else place
    before, stuck = text[:start].strip(), text[start:].split(" ")[0][:20]
    if not before:
        return f"“{stuck}” is not dice. {EXAMPLE}"
    if stuck[:1].isalpha():
        return f"“{stuck}” is not a modifier that “{before[-20:]}” can take. Put a space or # before a comment."
    if stuck[:1] in "<>=≤≥":
        return "A comparison counts dice, so it goes straight after them, as in 5d10>=8."
    return f"“{stuck}” cannot follow “{before[-20:]}”. Join parts with + - * /, and put # before a comment."
