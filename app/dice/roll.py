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
    kept: bool = True
    mark: Mark = ""


class Roll(BaseModel):
    total: int | float
    dice: list[Die]
    notation: str = ""

    @property
    def kept(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice if die.kept)
