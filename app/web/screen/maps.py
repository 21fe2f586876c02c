"""The battle map, as hidden elements that carry JSON for the page's canvas.

Long lists are dealt into several heaps, so that something which comes or goes resends only its own heap.
"""

from collections.abc import Callable, Hashable, Sequence
from types import SimpleNamespace as View
from typing import Any
from zlib import crc32

from app.rules.turns import Encounter
from app.table.maps import views
from app.table.maps.finding import in_plain_view, on_map, opened_map, shown_map, token_id, tokens_on
from app.table.maps.records import RECORDS, BattleMap, Door, Drawing, Fog, Token, Walls
from app.table.records import Seat
from app.table.state import State
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import Cards, cards

DATA, GROUP, DESK = "maps/state.html:data", "maps/state.html:group", "maps/desk.html:desk"
SIDE = 4
"""There are SIDE by SIDE heaps."""
Seen = tuple[Part, bool, str | None]
"""A token, whether it is in plain view, and whose it is."""
NO_MAP = {
    False: [Part("map-state", GROUP, None)],
    True: [Part("map-state", GROUP, None), Part("map-desk", DESK, None)],
}


def parts(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    if not state.all(BattleMap):
        return NO_MAP[viewer.gm]
    seen = cards(memory, state, viewer.gm)
    inputs = (*map(state.all, RECORDS), state.all(Encounter), state.all(Seat), seen.standings)
    cast = cast_of(memory, state, seen)
    return memory.derive(("map", viewer), (*inputs, cast), lambda: build(memory, state, viewer, cast))


def cast_of(memory: Memory, state: State, seen: Cards) -> dict[str, Part]:
    """The cards of the characters that have tokens: the same object for as long as only other characters change."""
    tokens, last = state.all(Token), memory.derive(("map", "last cast", seen.gm), (), lambda: View(cast={}))

    def work_out() -> dict[str, Part]:
        cast = {t.character_id: seen.parts[t.character_id] for t in tokens.values() if t.character_id in seen.parts}
        last.cast = last.cast if cast == last.cast else cast
        return last.cast  # type: ignore[no-any-return]

    return memory.derive(("map", "cast", seen.gm), (tokens, seen.parts), work_out)


def build(memory: Memory, state: State, viewer: Viewer, cast: dict[str, Part]) -> list[Part]:
    board = opened_map(state, viewer.seat_id) if viewer.gm else shown_map(state)
    if not board:
        return NO_MAP[viewer.gm]
    whole = memory.part(viewer, "map-state", GROUP, None, Layers(memory, state, viewer, board, cast).all())
    return [whole, desk(memory, state, viewer, board)] if viewer.gm else [whole]


def desk(memory: Memory, state: State, viewer: Viewer, board: BattleMap) -> Part:
    tokens, fighting = state.all(Token), state.fight.combatants if state.fight else {}
    everyone = cards(memory, state, True).standings
    absent = {key: c for key, c in everyone.items() if c.group != "preset" and token_id(board, key) not in tokens}
    groups = {
        "The party": [key for key, character in absent.items() if character.group == "party"],
        "The NPCs in the fight": [key for key, c in absent.items() if c.group == "npc" and key in fighting],
    }
    view = View(
        id=board.id,
        name=board.name,
        shown=board.shown,
        fog=board.fog,
        maps=[(other.id, other.name, other.shown) for other in state.all(BattleMap).values()],
        groups={name: ids for name, ids in groups.items() if ids},
        absent=[(key, c.name) for group in ("party", "npc", "spare") for key, c in absent.items() if c.group == group],
    )
    return memory.part(viewer, "map-desk", DESK, view)


class Layers:
    """One viewer's map. What every player sees alike is worked out once for them all."""

    def __init__(self, memory: Memory, state: State, viewer: Viewer, board: BattleMap, cast: dict[str, Part]) -> None:
        self.memory, self.state, self.viewer, self.board, self.gm = memory, state, viewer, board, viewer.gm
        self.lens: Hashable = viewer.seat_id if viewer.gm else None
        self.cast = cast

    def all(self) -> list[Part]:
        state, board, gm = self.state, self.board, self.gm
        doors = self.shared("doors", [state.all(Door)], lambda: views.door_views(state, board, gm))
        return [
            self.data("map", "", views.map_view(board)),
            self.data("fog", "", None if board.fog == "off" else state.get(Fog, board.id).fog),
            self.data("doors", "", doors),
            self.data("pings", "", views.ping_views(state, board)),
            *self.shared("walls", [state.get(Walls, board.id)], self.walls),
            *self.heaps("tokens", self.tokens(), lambda token: token.name),
            *self.heaps("drawings", self.drawings(), lambda drawing: drawing.text or str(drawing.lines[:1])),
        ]

    def shared(self, name: str, inputs: Sequence[object], work_out: Callable[[], list[Any]]) -> list[Any]:
        fog = None if self.gm else self.state.get(Fog, self.board.id)
        return self.memory.derive(("map", name, self.lens), (self.board, fog, *inputs), work_out)

    def data(self, kind: str, key: object, value: Any, lens: Hashable = None) -> Part:
        return self.memory.part(lens or self.lens, f"map-{kind}-{key}", DATA, (kind, value))

    def heaps(self, kind: str, things: list[Part], key: Callable[[Any], str]) -> list[Part]:
        last = self.memory.derive(("map", "heaps", kind, self.lens), (), lambda: View(things=None, heaps=[]))
        if last.things != things:  # Most players see just what the one before them saw.
            heaps: list[list[Part]] = [[] for _ in range(SIDE * SIDE)]
            for part in things:
                _, [view] = part.view
                heaps[crc32(key(view).encode()) % len(heaps)].append(part)
            last.things = things
            last.heaps = [self.memory.part(self.lens, f"map-{kind}-{n}", GROUP, None, h) for n, h in enumerate(heaps)]
        return last.heaps  # type: ignore[no-any-return]

    def walls(self) -> list[Part]:
        """By where they are, because a reveal changes those of one area."""
        heaps: list[list[views.WallView]] = [[] for _ in range(SIDE * SIDE)]
        for wall in views.wall_views(self.state, self.board, self.gm):
            column, row = int(wall.line[0] * SIDE / self.board.width), int(wall.line[1] * SIDE / self.board.height)
            heaps[(row * SIDE + column) % len(heaps)].append(wall)
        return [self.data("walls", number, heap) for number, heap in enumerate(heaps)]

    def tokens(self) -> list[Part]:
        state, board = self.state, self.board

        fog = None if self.gm else state.get(Fog, board.id)
        around = (board, fog, state.fight, state.campaign)
        known: dict[str, tuple[Token, Part, Seen]] = self.memory.derive(("map", "known", self.lens), around, dict)

        def look_at(token: Token, card: Part) -> Seen:
            last = known.get(token.id)
            if not last or last[0] is not token or last[1] is not card:
                view = views.token_view(state, board, token, card.view)
                plain = self.gm or in_plain_view(state, board, token)
                last = known[token.id] = token, card, (self.data("tokens", view.id, [view]), plain, view.seat_id)
            return last[2]

        def with_who_sees() -> list[Seen]:
            return [look_at(t, card) for t in tokens_on(state, board) if (card := self.cast.get(t.character_id))]

        every = self.shared("tokens", [state.all(Token), state.all(Encounter), self.cast], with_who_sees)
        return [part for part, plain, owner in every if plain or owner == self.viewer.seat_id]

    def drawings(self) -> list[Part]:
        """People see the whole of what they drew themselves."""
        state, board, me = self.state, self.board, self.viewer.seat_id
        inputs = (board, state.all(Drawing), state.all(Seat))

        def whole() -> list[Part]:
            mine = [d for d in on_map(state, Drawing, board) if self.gm or (d.seat_id == me and not d.private)]
            return [self.data("drawings", d.id, [views.drawing_view(state, d)], self.viewer) for d in mine]

        def in_the_open() -> list[tuple[Part, str]]:
            return [
                (self.data("drawings", view.id, [view]), view.seat_id) for view in views.open_drawings(state, board)
            ]

        others = [] if self.gm else [part for part, seat in self.shared("drawings", inputs, in_the_open) if seat != me]
        return [*others, *self.memory.derive(("map", "own drawings", self.viewer), inputs, whole)]


def as_json(part: Part) -> dict[str, Any]:
    """What a page would read from the part and those in it."""
    found: dict[str, Any] = {
        "map": None,
        "fog": None,
        "walls": [],
        "doors": [],
        "tokens": [],
        "drawings": [],
        "pings": [],
    }
    for leaf in (leaf for child in part.children for leaf in ([child] if child.view else child.children)):
        kind, value = leaf.view
        found[kind] = found[kind] + value if isinstance(value, list) else value
    return found
