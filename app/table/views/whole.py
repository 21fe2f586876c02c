"""All of a campaign that one viewer may see, for the API."""

from typing import Any

from app.rules.character import Character
from app.table.records import Note
from app.table.state import AnyCharacter, State
from app.table.views.campaign import campaign_view, seat_view
from app.table.views.characters import character_views, may_open, may_see
from app.table.views.fight import fight_view, waiting_encounters
from app.table.views.notes import may_read, note_view
from app.table.views.prompts import prompts_for
from app.table.views.viewer import Viewer


def fields_of(view: Any) -> dict[str, Any]:
    return {name: getattr(view, name) for name in view.__dataclass_fields__}


def with_sheet(state: State, character: AnyCharacter, viewer: Viewer) -> dict[str, Any]:
    view = character_views(state, character)[viewer.gm]
    return fields_of(view) | ({"sheet": character.sheet} if may_open(character, viewer) else {})


def whole_view(state: State, viewer: Viewer, online: frozenset[str]) -> dict[str, Any]:
    gm = viewer.gm
    seen = [with_sheet(state, c, viewer) for c in state.all(Character).values() if may_see(c, gm)]
    return fields_of(campaign_view(state.campaign, gm)) | {
        "revision": state.revision,
        "options": state.options,
        "seat": viewer.seat_id,
        "seats": [seat_view(seat, seat.id in online) for seat in state.seats],
        "characters": [character for character in seen if character["kind"] != "preset"],
        "presets": [character for character in seen if character["kind"] == "preset"],
        "fight": fight_view(state, gm),
        "encounters": waiting_encounters(state) if gm else [],
        "cards": prompts_for(state, viewer),
        "notes": [note_view(note, gm) for note in state.all(Note).values() if may_read(note, viewer)],
    }
