"""A handful of dice of which the best or the worst few are kept."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import icepool

from app.dice.roll import Die, Roller


@dataclass(frozen=True)
class Pool:
    sides: tuple[int, ...]
    keep: int
    best: bool = True

    def roll(self, roller: Roller) -> list[Die]:
        dice = [Die(sides=sides, face=roller(sides), kept=False) for sides in self.sides]
        for die in sorted(dice, key=lambda die: die.face, reverse=self.best)[: self.keep]:
            die.kept = True
        return dice

    def chance(self, passes: Callable[[tuple[int, ...]], bool]) -> Fraction:
        """The exact chance that the kept faces pass."""
        ways = outcomes(self)
        return Fraction(sum(map(ways.__getitem__, filter(passes, ways))), sum(ways.values()))


@lru_cache(maxsize=512)
def outcomes(pool: Pool) -> dict[tuple[int, ...], int]:
    """Every set of faces that the pool can keep, with the number of ways to roll it."""
    dice = icepool.Pool([icepool.d(sides) for sides in pool.sides])
    kept = (dice.highest(pool.keep) if pool.best else dice.lowest(pool.keep)).expand()
    assert isinstance(kept, icepool.Die)
    return dict(kept.items())
