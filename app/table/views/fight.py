"""The fight, and a seat's own part in it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from app.rules.turns import ORDERS, PARTY, Encounter, OrderName
from app.table.records import Exchange
from app.table.state import State
from app.table.views.characters import may_see

MOST_TEETH = 8
"""In a large fight, the zip shows only the slots around the present one."""
LATELY = 3
"""For the spotlight: how many exchanges, or turns, count as recent."""


@dataclass(slots=True)
class CombatantView:
    id: str
    side: str
    score: int | None
    current: bool
    acted: bool
    overlooked: bool


@dataclass(slots=True)
class SideView:
    name: str
    roll: int | None
    combatants: list[CombatantView]


class Tooth(NamedTuple):
    """One slot of the round."""

    side: int
    """Its side's place in the order."""
    name: str
    state: str


@dataclass(slots=True)
class TurnView:
    turn_order: OrderName
    order_name: str
    round: int
    beat: int
    current: str | None
    current_name: str
    pick: str | None
    """The side whose pick it is, while nobody has the turn."""
    up_next: list[str]
    teeth: list[Tooth]
    spent: Mapping[str, bool]
    """Each part of the turn in hand."""
    exchanges: int
    long_scene: bool
    due: dict[str, str]
    """For the GM: hidden combatants whose moment has come, by id."""


@dataclass(slots=True)
class FightView:
    turn: TurnView
    sides: list[SideView]


def fight_view(state: State, gm: bool, able: Set[str] | None = None) -> FightView | None:
    """`able` is who can act in the open, if that is already known."""
    if not (fight := state.fight):
        return None
    seen = {character.id: character for character in state.combatants(fight) if may_see(character, gm)}
    able, acted, order = state.able(fight) if able is None else able, fight.acted(), fight.turn_order
    exchanges = list(state.all(Exchange).values())
    lately = {c for exchange in exchanges[-LATELY:] for c in exchange.characters} | {
        c for c, _ in fight.turns[-LATELY:]
    }

    sides: dict[str, SideView] = {}
    ranked, spotlight, current = order == "ranked", order == "spotlight", fight.current
    for character in fight.ranking() if ranked else fight.combatants:
        if character in seen:
            place = fight.combatants[character]
            name = "" if ranked else place.side
            side = sides.get(name) or sides.setdefault(name, SideView(name, roll_of(fight, name), []))
            overlooked = spotlight and bool(lately) and character in able and character not in lately
            done, score = character in acted and not spotlight, place.score if ranked else None
            side.combatants.append(CombatantView(character, place.side, score, character == current, done, overlooked))
    ordered = sorted(sides.values(), key=lambda side: (-(side.roll or 0), side.name != PARTY))
    places = {side.name: place for place, side in enumerate(ordered)}

    picks = list(islice(fight.picks(able), MOST_TEETH)) if order == "sides" else []
    taken = [turn for turn in fight.turns if order == "sides" and turn[0] in seen and not seen[turn[0]].hidden]
    taken = taken[-max(2, MOST_TEETH - len(picks)) :]
    teeth = [Tooth(places.get(side, 0), seen[c].name, "now" if c == fight.current else "done") for c, side in taken]
    for number, name in enumerate(picks[: MOST_TEETH - len(teeth)]):
        teeth.append(Tooth(places[name], name, "later" if number or fight.current else "now"))
    spent = fight.combatants[fight.current].spent if fight.current else {}
    turn = TurnView(
        turn_order=order,
        order_name=ORDERS[order],
        round=fight.round,
        beat=fight.beat,
        current=fight.current,
        current_name=seen[fight.current].name if fight.current else "",
        pick=picks[0] if picks and not fight.current else None,
        up_next=fight.up_next(able),
        teeth=teeth,
        spent={part: part in spent for part in state.system.turn_parts} if fight.current else {},
        exchanges=len(exchanges),
        long_scene=gm and long_scene(state),
        due={c: seen[c].name for c in seen if seen[c].hidden and c not in acted and is_due(state, fight, c)},
    )
    return FightView(turn, ordered)


def roll_of(fight: Encounter, side: str) -> int | None:
    return fight.side_rolls.get(side) if fight.turn_order == "sides" else None


def long_scene(state: State) -> bool:
    return state.system.long_scene is not None and len(state.all(Exchange)) > state.system.long_scene


def is_due(state: State, fight: Encounter, hidden: str) -> bool:
    if fight.turn_order == "spotlight" or state.is_out(state.character(hidden)):
        return False
    if fight.turn_order == "ranked" and fight.current:
        # Shown during the turn before its own, so that it is not missed when that turn ends the round.
        ranking = fight.ranking()
        return ranking.index(hidden) <= ranking.index(fight.current) + 1
    return True


@dataclass(slots=True)
class EncounterView:
    id: str
    name: str
    on_hold: bool
    round: int
    characters: dict[str, str]
    lurking: list[str]


def waiting_encounters(state: State) -> list[EncounterView]:
    """For the GM alone."""
    return [
        EncounterView(
            id=encounter.id,
            name=encounter.name,
            on_hold=encounter.status == "paused",
            round=encounter.round,
            characters={c.id: c.name for c in state.combatants(encounter)},
            lurking=[c.id for c in state.combatants(encounter) if c.hidden and encounter.combatants[c.id].lurking],
        )
        for encounter in state.all(Encounter).values()
        if encounter.status != "running"
    ]
