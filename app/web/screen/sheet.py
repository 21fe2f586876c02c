"""The sheet that a connection has open."""

from types import SimpleNamespace as View

from app.rules.character import Character
from app.table.records import Campaign, Note, Seat
from app.table.state import AnyCharacter, State
from app.table.views.characters import may_open, sheet_view
from app.table.views.notes import note_view
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import cards


def owned(memory: Memory, state: State, seat_id: str | None) -> list[AnyCharacter]:
    """A seat's characters; or, for None, the PCs that are free to take."""
    characters = state.all(Character)

    def by_seat() -> dict[str | None, list[AnyCharacter]]:
        found: dict[str | None, list[AnyCharacter]] = {}
        for character in characters.values():
            if character.kind == "pc":
                found.setdefault(character.seat_id, []).append(character)
        return found

    return memory.derive("owned", (characters,), by_seat).get(seat_id, [])


def sheet(memory: Memory, state: State, viewer: Viewer, wanted: str) -> Part:
    """`wanted` is a character's id, or `new`. A player who asks for nothing gets their first character."""
    mine = [] if viewer.gm else owned(memory, state, viewer.seat_id)
    character = state.all(Character).get(wanted)
    if not character or not may_open(character, viewer):
        character = mine[0] if mine and wanted != "new" else None
    everyone = cards(memory, state, viewer.gm)
    others = {c.id: c.name for c in mine if c is not character}
    if not character:
        role = state.get(Seat, viewer.seat_id).role
        free = [everyone[c.id].view for c in owned(memory, state, None)] if role == "player" else []
        return memory.part(viewer, "sheet", "table/sheet.html:no_sheet", View(role=role, free=free, others=others))
    inputs = (character, state.all(Campaign), state.all(Seat), state.all(Note))
    body = memory.derive(
        ("sheet", character.id, viewer.gm), inputs, lambda: sheet_body(memory, state, character, viewer.gm)
    )
    card = everyone[character.id].view
    top = View(
        id=card.id,
        name=card.name,
        kind=card.kind,
        concept=card.concept,
        hidden=card.hidden,
        building=card.building,
        portrait=card.portrait,
        player=card.player,
        colour=card.colour,
        conditions=card.conditions,
        gm=viewer.gm,
        others=others,
    )
    head = memory.part(viewer, f"head-{character.id}", "table/sheet.html:head", top)
    return memory.part(viewer, "sheet", "table/sheet.html:sheet", character.id, [head, body])


def sheet_body(memory: Memory, state: State, character: AnyCharacter, gm: bool) -> Part:
    view, key = sheet_view(state.system, character, state.setting(character), gm), character.id
    sections = {
        name: memory.part(gm, f"{name}-{key}", "table/sheet.html:section", (state.system.id, name, key, section))
        for name, section in view.sections.items()
    }
    if not view.steps:
        notes = [note_view(note, gm) for note in state.all(Note).values() if gm and note.about == key]
        extra = [memory.part(gm, f"gm-notes-{key}", "table/notes.html:on_character", (key, notes))] if gm else []
        return memory.part(gm, f"body-{key}", "table/sheet.html:body", None, [*sections.values(), *extra])
    steps = []
    for number, step in enumerate(view.steps):
        budget = memory.part(gm, f"budget-{number}-{key}", "table/builder.html:budget", step.budget)
        page = View(number=number, last=number == len(view.steps) - 1, title=step.title, hint=step.hint, key=key, gm=gm)
        inside = [budget, *(sections[name] for name in step.sections)]
        steps.append(memory.part(gm, f"step-{number}-{key}", "table/builder.html:step", page, inside))
    return memory.part(gm, f"builder-{key}", "table/builder.html:builder", None, steps)
