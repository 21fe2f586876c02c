"""Characters, at a glance and as sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from app.rules.character import Harm
from app.rules.system import AnySystem, Section, Shortcut, Step
from app.rules.table import Setting
from app.table.records import Seat
from app.table.state import AnyCharacter, State
from app.table.views.pictures import picture_address
from app.table.views.viewer import Viewer


@dataclass(slots=True)
class CharacterView:
    id: str
    name: str
    kind: str
    hidden: bool
    building: bool
    portrait: str
    player: str | None
    seat_id: str | None
    colour: int | None
    conditions: list[str]
    health: str
    out: bool
    harm: Harm | None
    """Like everything below, empty where the viewer may not know the character's numbers."""
    concept: str
    figures: Mapping[str, str]
    shortcuts: Sequence[Shortcut]
    reminders: Sequence[str]


def may_see(character: AnyCharacter, gm: bool) -> bool:
    return gm or not character.hidden


def may_open(character: AnyCharacter, viewer: Viewer) -> bool:
    return viewer.gm or character.seat_id == viewer.seat_id


def character_views(state: State, character: AnyCharacter) -> tuple[CharacterView, CharacterView]:
    """For players, if they `may_see` it at all, and for GMs."""
    system, setting, seat = state.system, state.setting(character), state.all(Seat).get(character.seat_id or "")
    harm, glance = system.harm(character.sheet, setting.options), system.glance(character, setting)
    portrait, conditions = picture_address(state.id, character.portrait), list(character.conditions)

    def view(gm: bool) -> CharacterView:
        known = gm or character.kind == "pc"
        return CharacterView(
            id=character.id,
            name=character.name,
            kind=character.kind,
            hidden=character.hidden,
            building=character.building and known,
            portrait=portrait,
            player=seat.name if seat else None,
            seat_id=character.seat_id,
            colour=seat.colour if seat else None,
            conditions=conditions,
            health=harm.words,
            out=harm.out,
            harm=harm if known else None,
            concept=glance.concept if known else "",
            figures=glance.figures if known else {},
            shortcuts=glance.shortcuts if gm else (),
            reminders=glance.reminders if gm else (),
        )

    return view(False), view(True)


@dataclass(slots=True)
class SheetView:
    sections: dict[str, Section]
    steps: Sequence[Step]
    """The builder's pages, while the character is being built."""


def sheet_view(system: AnySystem, character: AnyCharacter, setting: Setting[Any], gm: bool) -> SheetView:
    """Only for a viewer who `may_open` it."""
    steps = system.builder(character.sheet, setting.options) if character.building else ()
    return SheetView(system.sections(character, setting, gm), steps)
