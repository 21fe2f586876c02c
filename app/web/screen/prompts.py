"""What waits on a viewer: the open cards' offers, and a turn to claim or to end."""

from collections.abc import Mapping
from operator import is_
from types import SimpleNamespace as View

from app.table.records import OpenCard
from app.table.state import State
from app.table.views.fight import TurnView
from app.table.views.prompts import Reader, share_of, whole_prompt
from app.table.views.viewer import Viewer
from app.web.screen.parts import Lasting, Memory, Part


class Offered:
    """One card's offers, good until anything that they were worked out from changes."""

    def __init__(self, state: State, stored: OpenCard, gm: bool, last: "Offered | None") -> None:
        reader = Reader(state, gm)
        self.prompt, self.entry = whole_prompt(reader, stored), state.entries[stored.id]
        self.for_all, self.seats = not reader.asked_who, {offer.seat_id for offer in self.prompt.offers}
        self.read = [*reader.read, (OpenCard.collection, stored.id)]
        self.values, self.checked = self.values_in(state), state
        same = last and last.prompt == self.prompt and last.entry.audience == self.entry.audience
        self.shares: dict[Viewer, Part | None] = last.shares if last and same else {}

    def values_in(self, state: State) -> list[object]:
        records = state.records
        return [records[name] if key is None else records[name].get(key) for name, key in self.read]

    def holds(self, state: State) -> bool:
        if state is not self.checked:
            if state.entries[self.prompt.card] is not self.entry or not all(
                map(is_, self.values, self.values_in(state))
            ):
                return False
            self.checked = state
        return True

    def part(self, state: State, viewer: Viewer) -> Part | None:
        if viewer not in self.shares:
            share = share_of(state, self.prompt, viewer)
            key, template = f"p-{self.prompt.card}", "table/prompts.html:card"
            self.shares[viewer] = Lasting(key, template, (share, viewer.gm)) if share else None
        return self.shares[viewer]


class Offers:
    """Those of every open card, as GMs or as players see them."""

    def __init__(self, gm: bool) -> None:
        self.gm = gm
        self.cards: dict[str, Offered] = {}
        """A new object whenever anything in it is."""

    def follow(self, state: State, others: "Offers") -> Mapping[str, Offered]:
        fresh = {}
        for key, stored in state.all(OpenCard).items():
            last, theirs = self.cards.get(key), others.cards.get(key)
            if last and last.holds(state):
                fresh[key] = last
            elif theirs and theirs.for_all and theirs.holds(state):
                fresh[key] = theirs
            else:
                fresh[key] = Offered(state, stored, self.gm, last)
        if list(fresh.values()) != list(self.cards.values()):
            self.cards = fresh
        return self.cards


def offered(memory: Memory, state: State, gm: bool) -> Mapping[str, Offered]:
    return memory.keeper(Offers, gm).follow(state, memory.keeper(Offers, not gm))


def prompts(
    memory: Memory,
    state: State,
    viewer: Viewer,
    offers: Mapping[str, Offered],
    turn: TurnView | None,
    mine: Mapping[str, str],
) -> Part:
    waiting: list[Part] = []
    optional: list[Part] = []
    for card in offers.values():
        if (viewer.gm or viewer.seat_id in card.seats) and (part := card.part(state, viewer)):
            waiting.append(part) if part.view[0].waits else optional.insert(0, part)
    if viewer.gm:
        call, rest = "Waiting" if waiting else "", []
        if optional:
            rest = [memory.part(viewer, "optional-offers", "table/prompts.html:optional", None, optional)]
    else:
        call, rest = my_turn(memory, viewer, turn, mine) if turn else ("", [])
        call, rest = "Waiting for you" if waiting else call, optional[:1] + rest
    return memory.part(viewer, "prompts", "table/prompts.html:prompts", call, waiting + rest)


def my_turn(memory: Memory, viewer: Viewer, turn: TurnView, mine: Mapping[str, str]) -> tuple[str, list[Part]]:
    if turn.current in mine:
        view = View(acting=turn.current, name=turn.current_name, beat=turn.beat, spent=turn.spent)
        return "Your turn", [memory.part(viewer, "my-turn", "table/prompts.html:my_turn", view)]
    if turn.pick and (free := {key: name for key, name in mine.items() if key in turn.up_next}):
        view = View(free=free, several=len(mine) > 1)
        return "Your side's pick", [memory.part(viewer, "my-pick", "table/prompts.html:my_pick", view, kind=Lasting)]
    return "", []


def my_places(memory: Memory, state: State, viewer: Viewer, mine: Mapping[str, str]) -> Part:
    """A player's own combatants, to step into the spotlight or to enter a score."""
    fight, places = state.fight, []
    if fight and fight.turn_order != "sides":
        ranked = fight.turn_order == "ranked"
        places = [(c, mine[c], fight.combatants[c].score if ranked else None) for c in mine if c in fight.combatants]
    return memory.part(viewer, "my-places", "table/fight.html:my_places", places)
