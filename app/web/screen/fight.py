"""The fight."""

from types import SimpleNamespace as View

from app.rules.turns import Encounter
from app.table.records import Exchange
from app.table.state import State
from app.table.views.characters import CharacterView
from app.table.views.fight import (
    Marks,
    Place,
    Side,
    TurnView,
    combatant_view,
    lineup,
    long_scene,
    marks_of,
    turn_view,
    waiting_encounters,
    with_gm_hints,
)
from app.web.screen.parts import Lasting, Memory, Part
from app.web.screen.roster import Cards, cards


def turn_of(memory: Memory, state: State) -> tuple[TurnView, Marks] | None:
    """Worked out once for GMs and players."""
    if not (fight := state.fight):
        return None
    exchanges = state.all(Exchange) if fight.turn_order == "spotlight" else None
    inputs = fight, exchanges, cards(memory, state, False).standings
    return memory.derive("turn", inputs, lambda: (turn_view(state, fight), marks_of(state, fight)))


def fight(memory: Memory, state: State, seen: Cards) -> Part:
    gm, running = seen.gm, state.fight
    if not running or not (turn_and_marks := turn_of(memory, state)):
        return peace(memory, state, gm)
    turn, marks = turn_and_marks
    shown = View(gm=gm, turn=with_gm_hints(state, running, turn) if gm else turn)
    parts = [memory.part(gm, "turn", "table/fight.html:turn", shown)]
    parts += memory.keeper(Columns, gm).follow(memory, running, seen, marks)
    frame = View(gm=gm, order=turn.turn_order, order_name=turn.order_name)
    return memory.part(gm, "fight", "table/fight.html:fight", frame, parts)


def peace(memory: Memory, state: State, gm: bool) -> Part:
    memory.keepers.pop((Columns, (gm,)), None)
    exchanges = len(state.all(Exchange)) if state.system.turn_order == "spotlight" else 0
    waiting, hint = (waiting_encounters(state), long_scene(state)) if gm else ([], False)
    on_hold = any(encounter.status == "paused" for encounter in state.all(Encounter).values())
    view = View(gm=gm, on_hold=on_hold, waiting=waiting, exchanges=exchanges, long_scene=hint)
    return memory.part(gm, "fight", "table/fight.html:peace", view)


class Columns:
    """The combatants, as GMs or as players see them. A turn costs the rows that it touches, however many there are."""

    def __init__(self, gm: bool) -> None:
        self.gm = gm
        self.drawn_from: tuple[object, ...] = ()
        self.sides: list[Side] = []
        self.places: dict[str, Place] = {}
        self.cards: dict[str, Part] = {}
        self.marks = Marks(None, frozenset(), frozenset())
        self.rows: dict[str, Part] = {}
        self.known: dict[tuple[str, bool, bool, bool], Part] = {}
        """A combatant is waiting, acting and done in every round, so all three rows are kept."""
        self.parts: list[Part] = []

    def follow(self, memory: Memory, fight: Encounter, seen: Cards, marks: Marks) -> list[Part]:
        stale: set[str | None] = set()
        drawn_from = fight.turn_order, fight.side_rolls, fight.combatants, seen.standings
        moved = drawn_from != self.drawn_from and (sides := lineup(fight, seen.standings)) != self.sides
        if moved:
            self.sides, self.places = sides, {place.id: place for side in sides for place in side.places}
            stale.update(self.places)
        elif seen.parts is not self.cards:
            stale.update([key for key in self.places if seen.parts[key] is not self.cards[key]])
        if marks is not self.marks:
            was = self.marks
            stale.update((was.current, marks.current), was.acted ^ marks.acted, was.overlooked ^ marks.overlooked)
        self.drawn_from, self.cards, self.marks = drawn_from, seen.parts, marks
        rows = {key: self.row(memory, key) for key in self.places.keys() & stale if key}
        if moved or not rows.items() <= self.rows.items():
            self.rows.update(rows)
            self.parts = [self.column(memory, side) for side in self.sides]
        return self.parts

    def column(self, memory: Memory, side: Side) -> Part:
        rows, heading = self.rows, View(name=side.name, roll=side.roll, place=side.colour)
        inside = [rows[key] for key, _, _ in side.places]
        return memory.part(self.gm, f"side-{side.colour}", "table/fight.html:side", heading, inside)

    def row(self, memory: Memory, key: str) -> Part:
        place, character = combatant_view(self.places[key], self.marks), self.cards[key].view
        look = key, place.current, place.acted, place.overlooked
        last = self.known.get(look)
        if last and last.view[1] == place and (last.view[2] is character or looks(last.view[2]) == looks(character)):
            return last
        about = key, character.kind == "npc", character.hidden, place.score, place.side
        menu = (
            [memory.part(True, f"menu-{key}", "table/fight.html:combatant_menu", about, kind=Lasting)]
            if self.gm
            else []
        )
        self.known[look] = Lasting(f"f-{key}", "table/fight.html:combatant", (self.gm, place, character), menu)
        return self.known[look]


def looks(character: CharacterView) -> tuple[object, ...]:
    """What a row shows of a character."""
    c = character
    return c.name, c.kind, c.hidden, c.portrait, c.colour, c.conditions, c.health, c.harm, c.shortcuts[:1]
