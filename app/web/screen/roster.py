"""The party and the NPCs at a glance."""

from types import SimpleNamespace as View
from typing import NamedTuple

from app.rules.character import Character
from app.table.records import Campaign, Seat
from app.table.state import AnyCharacter, State
from app.table.views.characters import CharacterView, character_view, may_see
from app.web.screen.parts import Memory, Part


class Standing(NamedTuple):
    """What lists and turn orders depend on. Most edits leave it alone, and then they are not worked out again."""

    name: str
    group: str
    seat_id: str | None
    hidden: bool
    out: bool


class Cards:
    """The characters that GMs, or players, can see. A change costs what it touched, however many there are."""

    def __init__(self, memory: Memory, gm: bool) -> None:
        self.memory, self.gm = memory, gm
        self.characters: dict[str, AnyCharacter] = {}
        self.around: tuple[object, ...] = ()
        self.parts: dict[str, Part] = {}
        """Each holds a `CharacterView`. Like `standings`, this is a new object whenever anything in it is."""
        self.standings: dict[str, Standing] = {}

    def follow(self, state: State) -> "Cards":
        characters, around = state.all(Character), (state.all(Campaign), state.all(Seat))
        if characters is self.characters and around == self.around:
            return self
        same_cast = around == self.around and list(characters) == list(self.characters)
        known = self.characters if same_cast else {}
        changed = [character for key, character in characters.items() if known.get(key) is not character]
        if same_cast and all(may_see(c, self.gm) == (c.id in self.parts) for c in changed):
            parts, standings = dict(self.parts), dict(self.standings)
        else:
            parts, standings, changed = {}, {}, list(characters.values())
        template = "table/roster.html:" + ("gm_card" if self.gm else "card")
        for character in changed:
            if may_see(character, self.gm):
                view = character_view(state, character, self.gm)
                parts[view.id] = self.memory.part(self.gm, f"c-{view.id}", template, view)
                standings[view.id] = Standing(view.name, group_of(view), view.seat_id, view.hidden, view.out)
        self.characters, self.around = characters, around  # type: ignore[assignment]
        self.parts = self.parts if parts == self.parts else parts
        self.standings = self.standings if standings == self.standings else standings
        return self


def group_of(view: CharacterView) -> str:
    return view.kind if view.kind != "pc" else "party" if view.seat_id else "spare"


def cards(memory: Memory, state: State, gm: bool) -> Cards:
    return memory.derive(("cards", gm), (), lambda: Cards(memory, gm)).follow(state)


def owned(memory: Memory, state: State, seat_id: str | None) -> dict[str, str]:
    """The names of a seat's characters, by id; or, for None, those of the PCs that are free to take."""
    standings = cards(memory, state, False).standings

    def by_seat() -> dict[str | None, dict[str, str]]:
        found: dict[str | None, dict[str, str]] = {}
        for key, standing in standings.items():
            if standing.group != "npc":
                found.setdefault(standing.seat_id, {})[key] = standing.name
        return found

    return memory.derive("owned", (standings,), by_seat).get(seat_id, {})


def roster(memory: Memory, state: State, gm: bool) -> Part:
    seen = cards(memory, state, gm)

    def grouped() -> dict[str, list[str]]:
        groups = ("party", "npc", "spare", "preset") if gm else ("party", "npc")
        return {group: [key for key, one in seen.standings.items() if one.group == group] for group in groups}

    def build() -> Part:
        lists = [
            memory.part(
                gm,
                f"group-{name}",
                "table/roster.html:group",
                View(name=name, gm=gm),
                [*map(seen.parts.__getitem__, keys)],
            )
            for name, keys in memory.derive(("groups", gm), (seen.standings,), grouped).items()
        ]
        return memory.part(gm, "roster", "table/roster.html:roster", None, lists)

    return memory.derive(("roster", gm), (seen.parts,), build)
