"""The party and the NPCs at a glance."""

from collections.abc import Mapping
from types import SimpleNamespace as View
from typing import NamedTuple

from app.rules.character import Character
from app.table.records import Campaign, Seat
from app.table.state import AnyCharacter, State
from app.table.views.characters import CharacterView, character_views, may_see
from app.web.screen.parts import Lasting, Memory, Part


class Standing(NamedTuple):
    """What lists and turn orders depend on. Most edits leave it alone, and then they are not worked out again."""

    name: str
    group: str
    seat_id: str | None
    hidden: bool
    out: bool


class Cards:
    """The characters that GMs, or players, can see."""

    def __init__(self, gm: bool) -> None:
        self.gm, self.template = gm, "table/roster.html:" + ("gm_card" if gm else "card")
        self.parts: dict[str, Part] = {}
        """Each holds a `CharacterView`. Like `standings`, this is a new object whenever anything in it is."""
        self.standings: dict[str, Standing] = {}
        self.groups: dict[str, list[str]] = {}
        self.owned: dict[str | None, dict[str, str]] = {}
        """The names of each seat's characters, by id; and, under None, those of the PCs that are free to take."""

    def update(self, views: list[CharacterView], everyone: bool) -> None:
        parts, standings = ({}, {}) if everyone else (dict(self.parts), dict(self.standings))
        for view in views:
            last = self.parts.get(view.id)
            parts[view.id] = last if last and last.view == view else Lasting(f"c-{view.id}", self.template, view)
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


class Cast:
    """Keeps both sets of cards up to date. A change costs what it touched, however many characters there are."""

    def __init__(self) -> None:
        self.cards = Cards(False), Cards(True)
        self.records: object = None
        self.characters: Mapping[str, AnyCharacter] = {}
        self.around: tuple[object, ...] = ()

    def follow(self, state: State) -> None:
        characters, around = state.all(Character), (state.all(Campaign), state.all(Seat))
        if characters is not self.characters or around != self.around:
            known = self.characters if around == self.around else {}
            changed = [character for key, character in characters.items() if known.get(key) is not character]
            same_cast = list(characters) == list(known) and all(c.hidden == known[c.id].hidden for c in changed)
            fresh = {character.id: character_views(state, character) for character in changed}
            for seen in self.cards:
                gm, listed = seen.gm, changed if same_cast else characters.values()
                views = [fresh[c.id][gm] if c.id in fresh else seen.parts[c.id].view for c in listed if may_see(c, gm)]
                seen.update(views, everyone=not same_cast)
        self.records, self.characters, self.around = state.records, characters, around


def cards(memory: Memory, state: State, gm: bool) -> Cards:
    cast = memory.keeper(Cast)
    if state.records is not cast.records:
        cast.follow(state)
    return cast.cards[gm]


def roster(memory: Memory, seen: Cards) -> Part:
    gm, card = seen.gm, seen.parts.__getitem__
    lists = [
        memory.part(gm, f"group-{name}", "table/roster.html:group", View(name=name, gm=gm), [*map(card, keys)])
        for name, keys in seen.groups.items()
    ]
    return memory.part(gm, "roster", "table/roster.html:roster", None, lists)
