"""The sheet that a connection has open."""

from types import SimpleNamespace as View

from app.rules.character import Character
from app.rules.system import Section
from app.table.records import Campaign, Note, Seat
from app.table.state import AnyCharacter, State
from app.table.views.characters import may_open, sheet_view
from app.table.views.notes import note_view
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import cards, owned

AT_THE_TOP = ("id", "name", "kind", "concept", "hidden", "building", "portrait", "player", "colour", "conditions")
NONE: dict[str, str] = {}


def sheet(memory: Memory, state: State, viewer: Viewer, wanted: str) -> Part:
    """`wanted` is a character's id, or `new`. A player who asks for nothing gets their first character."""
    characters, mine = state.all(Character), NONE if viewer.gm else owned(memory, state, viewer.seat_id)
    character = characters.get(wanted)
    if not character or not may_open(character, viewer):
        character = characters[next(iter(mine))] if mine and wanted != "new" else None
    if not character:
        role, everyone = state.get(Seat, viewer.seat_id).role, cards(memory, state, False).parts
        free = [everyone[key].view for key in owned(memory, state, None)] if role == "player" else []
        return memory.part(viewer, "sheet", "table/sheet.html:no_sheet", View(role=role, free=free, others=mine))
    inputs = (character, mine, state.all(Campaign), state.all(Seat), state.all(Note))
    return memory.derive(("sheet", viewer, character.id), inputs, lambda: whole(memory, state, viewer, character, mine))


def whole(memory: Memory, state: State, viewer: Viewer, character: AnyCharacter, mine: dict[str, str]) -> Part:
    card = cards(memory, state, viewer.gm).parts[character.id].view
    others = {key: name for key, name in mine.items() if key != character.id}
    top = View(gm=viewer.gm, others=others, **{name: getattr(card, name) for name in AT_THE_TOP})
    head = memory.part(viewer, f"head-{character.id}", "table/sheet.html:head", top)
    body = sheet_body(memory, state, character, viewer.gm)
    return memory.part(viewer, "sheet", "table/sheet.html:sheet", character.id, [head, body])


def sheet_body(memory: Memory, state: State, character: AnyCharacter, gm: bool) -> Part:
    view, key = sheet_view(state.system, character, state.setting(character), gm), character.id
    sections = {name: section(memory, state, key, name, shown, gm) for name, shown in view.sections.items()}
    if not view.steps:
        notes = [note_view(note, gm) for note in state.all(Note).values() if gm and note.about == key]
        extra = [memory.part(gm, f"gm-notes-{key}", "table/notes.html:on_character", (key, notes))] if gm else []
        return memory.part(gm, f"body-{key}", "table/sheet.html:body", None, [*sections.values(), *extra])
    steps, unmet = [], [(n, step.title, b.text) for n, step in enumerate(view.steps) for b in step.budget if not b.met]
    for number, step in enumerate(view.steps):
        budget = memory.part(gm, f"budget-{number}-{key}", "table/builder.html:budget", step.budget)
        page = View(number=number, of=len(view.steps), title=step.title, hint=step.hint, key=key, gm=gm)
        page.last = number == len(view.steps) - 1
        page.unmet = [line for line in unmet if page.last and line[0] != number]
        inside = [budget, *(sections[name] for name in step.sections)]
        steps.append(memory.part(gm, f"step-{number}-{key}", "table/builder.html:step", page, inside))
    return memory.part(gm, f"builder-{key}", "table/builder.html:builder", None, steps)


def section(memory: Memory, state: State, character_id: str, name: str, shown: Section, gm: bool) -> Part:
    system, values = state.system.id, dict(vars(shown))
    rows = [
        memory.part(gm, f"row-{character_id}-{row.key}", "table/sheet.html:row", (system, character_id, row))
        for row in values.pop("rows", ())
    ]
    view = system, name, character_id, Section(**values)
    return memory.part(gm, f"{name}-{character_id}", "table/sheet.html:section", view, rows)
