"""The party and the NPCs at a glance."""

from types import SimpleNamespace as View
from typing import NamedTuple

from app.rules.character import Character
from app.table.records import Campaign, Seat
from app.table.state import AnyCharacter, State
from app.table.views.characters import CharacterView, character_view, may_see
from app.web.screen.parts import Lasting, Memory, Part


class Standing(NamedTuple):
    """What lists and turn orders depend on. Most edits leave it alone, and then they are not worked out again."""

    name: str
    group: str
    seat_id: str | None
    hidden: bool
    out: bool


class Cards:
    """The characters that GMs, or players, can see. A change costs what it touched, however many there are."""

    def __init__(self, gm: bool) -> None:
        self.gm = gm
        self.records: object = None
        self.characters: dict[str, AnyCharacter] = {}
        self.around: tuple[object, ...] = ()
        self.parts: dict[str, Part] = {}
        """Each holds a `CharacterView`. Like `standings`, this is a new object whenever anything in it is."""
        self.standings: dict[str, Standing] = {}
        self.groups: dict[str, list[str]] = {}
        self.owned: dict[str | None, dict[str, str]] = {}
        """The names of each seat's characters, by id; and, under None, those of the PCs that are free to take."""

    def follow(self, state: State) -> "Cards":
        if state.records is self.records:
            return self
        characters, around = state.all(Character), (state.all(Campaign), state.all(Seat))
        if characters is not self.characters or around != self.around:
            same_cast = around == self.around and list(characters) == list(self.characters)
            changed = [
                now for was, now in zip(self.characters.values(), characters.values(), strict=False) if was is not now
            ]
            if same_cast and all(may_see(c, self.gm) == (c.id in self.parts) for c in changed):
                self.redraw(state, changed, dict(self.parts), dict(self.standings))
            else:
                self.redraw(state, list(characters.values()), {}, {})
        self.records, self.characters, self.around = state.records, characters, around  # type: ignore[assignment]
        return self

    def redraw(
        self, state: State, changed: list[AnyCharacter], parts: dict[str, Part], standings: dict[str, Standing]
    ) -> None:
        template = "table/roster.html:" + ("gm_card" if self.gm else "card")
        for character in changed:
            if may_see(character, self.gm):
                view, last = character_view(state, character, self.gm), self.parts.get(character.id)
                parts[view.id] = last if last and last.view == view else Lasting(f"c-{view.id}", template, view)
                standings[view.id] = Standing(view.name, group_of(view), view.seat_id, view.hidden, view.out)
        self.parts = self.parts if parts == self.parts else parts
        if standings != self.standings or not self.groups:
            self.standings, self.owned = standings, {}
            self.groups = {name: [] for name in (("party", "npc", "spare", "preset") if self.gm else ("party", "npc"))}
            for key, standing in standings.items():
                self.groups.get(standing.group, []).append(key)
                if standing.group in ("party", "spare"):
                    self.owned.setdefault(standing.seat_id, {})[key] = standing.name


def group_of(view: CharacterView) -> str:
    return view.kind if view.kind != "pc" else "party" if view.seat_id else "spare"


def cards(memory: Memory, state: State, gm: bool) -> Cards:
    return memory.keeper(Cards, gm).follow(state)


def roster(memory: Memory, seen: Cards) -> Part:
    gm, card = seen.gm, seen.parts.__getitem__
    lists = [
        memory.part(gm, f"group-{name}", "table/roster.html:group", View(name=name, gm=gm), [*map(card, keys)])
        for name, keys in seen.groups.items()
    ]
    return memory.part(gm, "roster", "table/roster.html:roster", None, lists)
