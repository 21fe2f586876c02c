"""Dice that have been rolled."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

Roller = Callable[[int], int]
"""Given a number of sides, returns a face from 1 up."""

Mark = Literal["", "success", "cancel"]


class Die(BaseModel):
    sides: int
    face: int
    """What the die counts as."""
    kept: bool = True
    mark: Mark = ""
    then: Literal["", "exploded", "rerolled"] = ""
    """Why the next die was thrown."""
    natural: int | None = None
    """How it fell, from 1 up, if that is not what it counts as."""
    fate: bool = False
    """Three-sided, and worth -1, 0 or 1."""


class Roll(BaseModel):
    total: int | float
    dice: list[Die]
    notation: str = ""

    @property
    def kept(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice if die.kept)

    @property
    def figure(self) -> str:
        """The total as it is written."""
        return str(self.total) if isinstance(self.total, int) else f"{self.total:.4f}".rstrip("0").rstrip(".")
