"""The party and the NPCs at a glance, and the fight."""

from types import SimpleNamespace as View

from app.rules.character import Character
from app.rules.turns import Encounter
from app.table.records import Campaign, Exchange, Seat
from app.table.state import AnyCharacter, State
from app.table.views.characters import CharacterView, character_view, may_see
from app.table.views.fight import FightView, fight_view, long_scene, waiting_encounters
from app.web.screen.parts import Memory, Part


def cards(memory: Memory, state: State, gm: bool) -> dict[str, Part]:
    """A part for each character that is in view, holding its `CharacterView`."""
    characters, around = state.all(Character), (state.all(Campaign), state.all(Seat))
    known: dict[str, tuple[AnyCharacter, Part]] = memory.derive(("known", gm), around, dict)

    def card(character: AnyCharacter) -> Part:
        view = character_view(state, character, gm)
        part = memory.part(gm, f"c-{character.id}", f"table/roster.html:{'gm_card' if gm else 'card'}", view)
        known[character.id] = character, part
        return part

    def every_card() -> dict[str, Part]:
        return {
            key: last[1] if (last := known.get(key)) and last[0] is character else card(character)
            for key, character in characters.items()
            if may_see(character, gm)
        }

    return memory.derive(("cards", gm), (characters, *around), every_card)


def roster(memory: Memory, state: State, gm: bool) -> Part:
    everyone = cards(memory, state, gm)

    def build() -> Part:
        groups: dict[str, list[Part]] = {"party": [], "npc": [], "spare": [], "preset": []}
        for part in everyone.values():
            view: CharacterView = part.view
            groups[view.kind if view.kind != "pc" else "party" if view.seat_id else "spare"].append(part)
        groups["npc"].sort(key=lambda part: part.view.hidden)
        shown = groups if gm else ("party", "npc")
        lists = [
            memory.part(gm, f"group-{g}", "table/roster.html:group", View(name=g, gm=gm), groups[g]) for g in shown
        ]
        return memory.part(gm, "roster", "table/roster.html:roster", None, lists)

    return memory.derive(("roster", gm), (everyone,), build)


def current_fight(memory: Memory, state: State, gm: bool) -> FightView | None:
    inputs = (state.all(Encounter), state.all(Character), state.all(Exchange), state.all(Campaign))
    return memory.derive(("fight view", gm), inputs, lambda: fight_view(state, gm))


def fight(memory: Memory, state: State, gm: bool) -> Part:
    view, everyone = current_fight(memory, state, gm), cards(memory, state, gm)

    def build() -> Part:
        if not view:
            waiting, hint = (waiting_encounters(state), long_scene(state)) if gm else ([], False)
            return memory.part(gm, "fight", "table/fight.html:peace", View(gm=gm, waiting=waiting, long_scene=hint))
        parts = [memory.part(gm, "turn", "table/fight.html:turn", View(gm=gm, turn=view.turn))]
        for place, side in enumerate(view.sides):
            rows = [
                memory.part(gm, f"f-{c.id}", "table/fight.html:combatant", (gm, c, everyone[c.id].view))
                for c in side.combatants
            ]
            heading = View(name=side.name, roll=side.roll, place=place)
            parts.append(memory.part(gm, f"side-{place}", "table/fight.html:side", heading, rows))
        return memory.part(gm, "fight", "table/fight.html:fight", View(gm=gm, order=view.turn.turn_order), parts)

    return memory.derive(("fight", gm), (view, everyone, state.all(Encounter), state.all(Exchange)), build)
