"""Measuring on a map. static/js/map/grid.js measures a drag in the same way."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import hypot, sqrt

from app.table.maps.records import BattleMap, Point, Segment, Token
from app.table.state import Records

METRES = {"m": 1, "km": 1000, "AU": 149_597_870_700, "ly": 9_460_730_472_580_800, "ft": 0.3048}
MOST_INK = 400_000
"""Cells. Clipping lines to the fog takes time in step with their length, so that has a limit."""


def length(line: Segment) -> float:
    return hypot(line[2] - line[0], line[3] - line[1])


def ink(board: BattleMap, lines: Iterable[Segment]) -> float:
    return sum(map(length, lines)) / board.cell


def legs_of(way: Sequence[Point]) -> list[Segment]:
    return [(*start, *end) for start, end in pairwise(way) if start != end]


def steps(board: BattleMap, line: Segment) -> float:
    """A diagonal is one square."""
    across, down = abs(line[2] - line[0]) / board.step, abs(line[3] - line[1]) / board.step
    if board.grid == "square":
        return max(across, down)
    if board.grid == "none":
        return hypot(across, down)
    along, aside = (across, down) if board.grid == "hex-rows" else (down, across)
    rows = aside * 2 / sqrt(3)
    return max(rows, along + rows / 2)


def step_in_game_units(table: Records, board: BattleMap) -> float:
    return board.scale * METRES[board.unit] / METRES[table.system.square[1]]


def steps_between(board: BattleMap, one: Token, other: Token) -> float:
    """Between the nearest squares that they stand on."""
    bulk = sum(max(0, token.size - 1) / 2 for token in (one, other))
    return round(max(0, steps(board, (*one.place, *other.place)) - bulk), 2)


def figure(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0") if number >= 1 else f"{number:.2g}"
