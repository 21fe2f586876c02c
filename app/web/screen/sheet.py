"""The sheet that a connection has open."""

from types import SimpleNamespace as View

from app.rules.character import Character
from app.rules.system import Section
from app.table.records import Campaign, Note, Seat
from app.table.state import AnyCharacter
from app.table.views.characters import may_open, sheet_view
from app.table.views.notes import note_view
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part
from app.web.screen.scene import Scene

AT_THE_TOP = ("id", "name", "kind", "concept", "hidden", "building", "portrait", "player", "colour", "conditions")


def sheet(memory: Memory, scene: Scene, viewer: Viewer, wanted: str) -> Part:
    """`wanted` is a character's id, or `new`. A player who asks for nothing gets their first character."""
    state, mine = scene.state, scene.mine(viewer)
    characters = state.all(Character)
    character = characters.get(wanted)
    if not character or not may_open(character, viewer):
        character = characters[next(iter(mine))] if mine and wanted != "new" else None
    if not character:
        role = state.get(Seat, viewer.seat_id).role
        free = [scene.seen[key].view for key in scene.owned.get(None, ())] if role == "player" else []
        return memory.part(viewer, "sheet", "table/sheet.html:no_sheet", View(role=role, free=free, others=mine))
    inputs = (character, mine, scene.standings, state.all(Campaign), state.all(Seat), state.all(Note))
    return memory.derive(("sheet", viewer, character.id), inputs, lambda: whole(memory, scene, viewer, character))


def whole(memory: Memory, scene: Scene, viewer: Viewer, character: AnyCharacter) -> Part:
    card = scene.seen[character.id].view
    others = {key: name for key, name in scene.mine(viewer).items() if key != character.id}
    top = View(gm=viewer.gm, others=others, **{name: getattr(card, name) for name in AT_THE_TOP})
    head = memory.part(viewer, f"head-{character.id}", "table/sheet.html:head", top)
    body = sheet_body(memory, scene, character)
    return memory.part(viewer, "sheet", "table/sheet.html:sheet", character.id, [head, body])


def sheet_body(memory: Memory, scene: Scene, character: AnyCharacter) -> Part:
    state, gm = scene.state, scene.gm
    view, key = sheet_view(state.system, character, state.setting(character), gm), character.id
    for shown in view.sections.values():
        if hasattr(shown, "named"):
            shown.named = [scene.standings[other].name for other in shown.named if other in scene.standings]
    sections = {name: section(memory, state.system.id, key, name, shown, gm) for name, shown in view.sections.items()}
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


def section(memory: Memory, system: str, key: str, name: str, shown: Section, gm: bool) -> Part:
    rows = []
    if hasattr(shown, "rows"):
        rows = [memory.part(gm, f"row-{key}-{r.key}", "table/sheet.html:row", (system, key, r)) for r in shown.rows]
        shown = Section(**{field: value for field, value in vars(shown).items() if field != "rows"})
    return memory.part(gm, f"{name}-{key}", "table/sheet.html:section", (system, name, key, shown), rows)
