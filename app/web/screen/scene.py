"""What all the GMs, or all the players, are shown alike at one moment."""

from collections.abc import Mapping, Set
from types import SimpleNamespace as View

from app.rules.turns import Encounter
from app.table.records import Campaign, Exchange, Seat
from app.table.state import State
from app.table.views.campaign import campaign_view, seat_view
from app.table.views.viewer import Viewer
from app.web.screen.fight import Columns, fight, turn_of
from app.web.screen.notes import safety
from app.web.screen.parts import Memory, Part
from app.web.screen.prompts import offered
from app.web.screen.roster import cards, roster

SETTINGS = {Campaign.collection, Seat.collection}
FIGHT = {"cards seen", "standings", "turn", Encounter.collection, Exchange.collection}
NONE: dict[str, str] = {}


class Scene:
    """Never changes, so two of them are all it takes to work out a push."""

    __slots__ = ("gm", "inputs", "offers", "online", "owned", "parts", "seen", "standings", "state", "turn")

    def __init__(self, memory: Memory, state: State, online: frozenset[str], gm: bool, last: "Scene | None") -> None:
        seen, turn = cards(memory, state, gm), turn_of(memory, state)
        self.state, self.online, self.gm = state, online, gm
        self.seen, self.standings, self.owned = seen.parts, seen.standings, seen.owned
        self.offers, self.turn = offered(memory, state, gm), turn[0] if turn and not gm else None
        self.inputs: dict[str, object] = {
            **state.records,
            "online": online,
            "cards seen": self.seen,
            "standings": self.standings,
            "turn": turn,
            "offers": self.offers,
        }
        """What parts are drawn from. Each is a new object whenever anything in it is."""
        changed, parts = self.changed_since(last), []
        if changed & SETTINGS:
            parts += frame(memory, state, gm)
        if changed & {Seat.collection, "online"}:
            parts.append(presence(memory, state, online))
        if changed & {"cards seen", "standings"}:
            parts.append(roster(memory, seen))
        if changed & FIGHT:
            parts.append(fight(memory, state, seen))
        self.parts: dict[str, Part] = (last.parts if last else {}) | {part.id: part for part in parts}
        self.inputs["lineup"] = state.fight and memory.keeper(Columns, gm).sides

    def changed_since(self, old: "Scene | None") -> Set[str]:
        if not old:
            return self.inputs.keys()
        was = old.inputs
        return {name for name, now in self.inputs.items() if now is not was[name]}

    def mine(self, viewer: Viewer) -> Mapping[str, str]:
        """The names of a player's characters, by id."""
        return NONE if self.gm else self.owned.get(viewer.seat_id, NONE)


def scene_of(memory: Memory, state: State, online: frozenset[str], gm: bool) -> Scene:
    last: Scene | None = memory.keepers.get((Scene, gm))
    if last and last.state.records is state.records and last.state.entries is state.entries and last.online is online:
        return last
    scene = memory.keepers[Scene, gm] = Scene(memory, state, online, gm, last)
    return scene


def frame(memory: Memory, state: State, gm: bool) -> list[Part]:
    """What changes only with the campaign's settings and seats."""
    system, campaign = state.system, campaign_view(state.campaign, gm)
    options = View(system=system.id, options=state.options, lists=system.option_lists(), name=campaign.name, gm=gm)
    parts = [
        memory.part(gm, "title", "table/header.html:title", View(campaign=campaign, game=system.name, gm=gm)),
        memory.part(gm, "options", "table/rules.html:options", options),
        safety(memory, state, gm),
    ]
    if gm:
        seats = View(campaign=campaign.id, seats=[seat_view(seat, False) for seat in state.seats])
        invite = View(campaign=campaign.id, code=campaign.invite)
        parts.append(memory.part(gm, "seats", "table/seats.html:seats", seats))
        parts.append(memory.part(gm, "invite", "table/seats.html:invite", invite))
    return parts


def presence(memory: Memory, state: State, online: frozenset[str]) -> Part:
    seats = [seat_view(seat, seat.id in online) for seat in state.seats]
    return memory.part(None, "presence", "table/seats.html:presence", seats)
