"""A map as a GM, or as the players, may see it."""

from collections import defaultdict
from dataclasses import dataclass

from app.table.maps.distances import legs_of, length, step_in_game_units
from app.table.maps.finding import on_map
from app.table.maps.fog import is_revealed
from app.table.maps.movement import movement_left, own_turn
from app.table.maps.records import BattleMap, Door, Drawing, Point, Pointer, Segment, Token, Walls
from app.table.maps.sight import known_walls, out_of_fog
from app.table.records import Seat
from app.table.state import State
from app.table.views.characters import CharacterView


@dataclass(slots=True)
class MapView:
    """Without the name, which is often a spoiler."""

    id: str
    width: int
    height: int
    has_picture: bool
    shown: bool
    grid: str
    lines: bool
    step: float
    origin: Point
    scale: float
    unit: str
    cell: int


def map_view(b: BattleMap) -> MapView:
    return MapView(
        b.id, b.width, b.height, bool(b.picture), b.shown, b.grid, b.lines, b.step, b.origin, b.scale, b.unit, b.cell
    )


@dataclass(slots=True)
class TokenView:
    id: str
    """Its character's."""
    name: str
    place: Point
    size: float
    hidden: bool
    portrait: str
    seat_id: str | None
    colour: int | None
    health: str
    vigour: float | None
    """The share of the harm track that is unmarked, for those who may know."""
    out: bool
    conditions: list[str]
    acting: bool
    steps_left: float | None


def token_view(state: State, board: BattleMap, token: Token, character: CharacterView) -> TokenView:
    harm, acting = character.harm, own_turn(state, token) is not None
    left = movement_left(state, token) if acting and harm else None
    return TokenView(
        id=character.id,
        name=character.name,
        place=token.place,
        size=token.size,
        hidden=token.hidden or character.hidden,
        portrait=character.portrait,
        seat_id=character.seat_id,
        colour=character.colour,
        health=harm.figures if harm and not harm.out else character.health,
        vigour=round(1 - harm.taken / max(1, harm.limit), 2) if harm else None,
        out=character.out,
        conditions=character.conditions,
        acting=acting,
        steps_left=None if left is None else left / step_in_game_units(state, board),
    )


@dataclass(slots=True)
class WallView:
    line: Segment
    id: str = ""
    """For the GM, who may edit it."""


def wall_views(state: State, board: BattleMap, gm: bool) -> list[WallView]:
    walls = state.get(Walls, board.id).walls
    if gm:
        return [WallView(line, key) for key, line in walls.items()]
    return [WallView(piece) for _, piece in known_walls(state, board, list(walls.values()))]


@dataclass(slots=True)
class DoorView:
    id: str
    line: Segment
    open: bool
    locked: bool
    """Players find out by trying it."""


def door_views(state: State, board: BattleMap, gm: bool) -> list[DoorView]:
    doors = on_map(state, Door, board)
    lines = [door.line for door in doors]
    seen = dict(enumerate(lines) if gm else sorted(known_walls(state, board, lines), key=lambda p: length(p[1])))
    return [DoorView(door.id, seen[n], door.open, gm and door.locked) for n, door in enumerate(doors) if n in seen]


@dataclass(slots=True)
class DrawingView:
    id: str
    seat_id: str
    colour: int
    private: bool
    lines: list[Segment]
    text: str
    place: Point | None


def drawing_view(state: State, drawing: Drawing, lines: list[Segment] | None = None) -> DrawingView:
    colour, lines = state.get(Seat, drawing.seat_id).colour, legs_of(drawing.points) if lines is None else lines
    place = drawing.points[0] if drawing.text else None
    return DrawingView(drawing.id, drawing.seat_id, colour, drawing.private, lines, drawing.text, place)


def open_drawings(state: State, board: BattleMap) -> list[DrawingView]:
    """As much of each drawing as everybody sees."""
    drawings = [drawing for drawing in on_map(state, Drawing, board) if not drawing.private]
    legs = [(drawing.id, leg) for drawing in drawings for leg in legs_of(drawing.points)]
    pieces: dict[str, list[Segment]] = defaultdict(list)
    for number, piece in out_of_fog(state, board, [leg for _, leg in legs], margin=False):
        pieces[legs[number][0]].append(piece)
    return [
        drawing_view(state, drawing, pieces[drawing.id])
        for drawing in drawings
        if pieces[drawing.id] or (drawing.text and is_revealed(state, board, drawing.points[0]))
    ]


@dataclass(slots=True)
class PingView:
    id: str
    name: str
    colour: int
    gm: bool
    place: Point


def ping_views(state: State, board: BattleMap) -> list[PingView]:
    """Each seat's latest. A page shows those that are new to it."""
    pointers = state.all(Pointer)
    return [
        PingView(f"{seat.id}-{pointer.pings}", seat.name, seat.colour, seat.role == "gm", pointer.place)
        for seat in state.seats
        if (pointer := pointers.get(seat.id)) and pointer.pinged == board.id
    ]
