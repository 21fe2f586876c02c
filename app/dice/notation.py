"""Dice as people type them: NdS+M."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from app.dice.roll import Die, Roll, Roller

MOST_DICE = 1000
PLAIN = re.compile(r"(\d{0,9})\s*d\s*(\d{1,6})(?:\s*([+-])\s*(\d{1,6}))?(?:\s+#?\s*([^\s+-].*))?", re.IGNORECASE)


class DiceError(ValueError):
    """The text cannot be rolled. The message says why, to the person who typed it."""


@dataclass(frozen=True)
class Expression:
    count: int
    sides: int
    modifier: int
    comment: str

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}" + (f"{self.modifier:+}" if self.modifier else "")

    def roll(self, roller: Roller) -> Roll:
        dice = [Die(sides=self.sides, face=roller(self.sides)) for _ in range(self.count)]
        return Roll(total=sum(die.face for die in dice) + self.modifier, dice=dice, notation=str(self))

    def maximum(self) -> Fraction:
        """The greatest total."""
        return Fraction(self.count * self.sides + self.modifier)


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    found = PLAIN.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-").strip())
    if not found:
        raise DiceError("Write dice like 2d6+3.")
    count, sides, sign, modifier, comment = found.groups()
    expression = Expression(int(count or 1), int(sides), int(sign + modifier) if sign else 0, comment or "")
    if expression.sides == 0:
        raise DiceError("A die needs at least one side.")
    if expression.count > MOST_DICE:
        raise DiceError(f"That is more than {MOST_DICE:,} dice.")
    return expression
