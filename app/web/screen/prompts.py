"""What waits on a viewer: the open cards' offers, and a turn to claim or to end."""

from operator import is_
from types import SimpleNamespace as View

from app.table.records import OpenCard
from app.table.state import State
from app.table.views.prompts import Reader, share_of, whole_prompt
from app.table.views.viewer import Viewer
from app.web.screen.fight import current_fight
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import owned


class Offered:
    """One card's offers, good until anything that they were worked out from changes."""

    def __init__(self, state: State, stored: OpenCard, gm: bool, last: "Offered | None") -> None:
        reader = Reader(state, gm)
        self.prompt, self.entry = whole_prompt(reader, stored), state.entries[stored.id]
        self.read = [*reader.read, (OpenCard.collection, stored.id)]
        self.values = self.values_in(state)
        same = last and last.prompt == self.prompt and last.entry.audience == self.entry.audience
        self.shares: dict[Viewer, Part | None] = last.shares if last and same else {}

    def values_in(self, state: State) -> list[object]:
        records = state.records
        return [records[name] if key is None else records[name].get(key) for name, key in self.read]

    def holds(self, state: State) -> bool:
        return state.entries[self.prompt.card] is self.entry and all(map(is_, self.values, self.values_in(state)))

    def part(self, state: State, viewer: Viewer) -> Part | None:
        if viewer not in self.shares:
            share = share_of(state, self.prompt, viewer)
            self.shares[viewer] = (
                Part(f"p-{share.card}", "table/prompts.html:card", (share, viewer.gm)) if share else None
            )
        return self.shares[viewer]


def offered(memory: Memory, state: State, gm: bool) -> list[Offered]:
    known: dict[str, Offered] = memory.derive(("known offers", gm), (), dict)

    def refresh() -> list[Offered]:
        fresh = {
            key: last if (last := known.get(key)) and last.holds(state) else Offered(state, stored, gm, last)
            for key, stored in state.all(OpenCard).items()
        }
        known.clear()
        known.update(fresh)
        return list(fresh.values())

    return memory.derive(("offers", gm), (state.records, state.entries), refresh)


def prompts(memory: Memory, state: State, viewer: Viewer) -> Part:
    cards = [part for card in offered(memory, state, viewer.gm) if (part := card.part(state, viewer))]
    waiting = [card for card in cards if card.view[0].waits]
    optional = [card for card in reversed(cards) if card not in waiting]
    if viewer.gm:
        folded = (
            [memory.part(viewer, "optional-offers", "table/prompts.html:optional", None, optional)] if optional else []
        )
        return memory.part(
            viewer, "prompts", "table/prompts.html:prompts", "Waiting" if waiting else "", waiting + folded
        )
    call, turn = my_turn(memory, state, viewer)
    call = "Waiting for you" if waiting else call
    return memory.part(viewer, "prompts", "table/prompts.html:prompts", call, [*waiting, *optional[:1], *turn])


def my_turn(memory: Memory, state: State, viewer: Viewer) -> tuple[str, list[Part]]:
    if not (fight := current_fight(memory, state, False)):
        return "", []
    turn, mine = fight.turn, owned(memory, state, viewer.seat_id)
    if turn.current in mine:
        view = View(acting=turn.current, name=turn.current_name, beat=turn.beat, spent=turn.spent)
        return "Your turn", [memory.part(viewer, "my-turn", "table/prompts.html:my_turn", view)]
    if turn.pick and (free := {key: name for key, name in mine.items() if key in turn.up_next}):
        view = View(free=free, several=len(mine) > 1)
        return "Your side's pick", [memory.part(viewer, "my-pick", "table/prompts.html:my_pick", view)]
    return "", []


def my_places(memory: Memory, state: State, viewer: Viewer) -> Part:
    """A player's own combatants, to step into the spotlight or to enter a score."""
    fight, places = state.fight, []
    if fight and not viewer.gm and fight.turn_order != "sides":
        mine, ranked = owned(memory, state, viewer.seat_id), fight.turn_order == "ranked"
        places = [(c, mine[c], fight.combatants[c].score if ranked else None) for c in mine if c in fight.combatants]
    return memory.part(viewer, "my-places", "table/fight.html:my_places", places)
