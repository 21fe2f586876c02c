"""The fight."""

from types import SimpleNamespace as View

from app.rules.turns import Encounter
from app.table.records import Exchange
from app.table.state import State
from app.table.views.characters import CharacterView
from app.table.views.fight import CombatantView, FightView, fight_view, long_scene, waiting_encounters
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import cards

Rows = dict[tuple[str, bool, bool], Part]


def current_fight(memory: Memory, state: State, gm: bool) -> FightView | None:
    fight = state.fight
    exchanges = state.all(Exchange) if fight and (fight.turn_order == "spotlight" or state.system.long_scene) else None
    seen = cards(memory, state, gm).standings

    def work_out() -> FightView | None:
        able = memory.derive(("able", gm), (seen,), lambda: {c for c, it in seen.items() if not (it.hidden or it.out)})
        return fight_view(state, gm, able)

    return memory.derive(("fight view", gm), (fight, seen, exchanges), work_out)


def fight(memory: Memory, state: State, gm: bool) -> Part:
    view, everyone = current_fight(memory, state, gm), cards(memory, state, gm).parts
    if not view:
        inputs = (everyone, state.all(Encounter), state.all(Exchange))
        return memory.derive(("peace", gm), inputs, lambda: peace(memory, state, gm))
    return memory.derive(("fight", gm), (view, everyone), lambda: running(memory, view, everyone, gm))


def peace(memory: Memory, state: State, gm: bool) -> Part:
    exchanges = len(state.all(Exchange)) if state.system.turn_order == "spotlight" else 0
    waiting, hint = (waiting_encounters(state), long_scene(state)) if gm else ([], False)
    on_hold = any(encounter.status == "paused" for encounter in state.all(Encounter).values())
    view = View(gm=gm, on_hold=on_hold, waiting=waiting, exchanges=exchanges, long_scene=hint)
    return memory.part(gm, "fight", "table/fight.html:peace", view)


def running(memory: Memory, view: FightView, everyone: dict[str, Part], gm: bool) -> Part:
    rows: Rows = memory.derive(("rows", gm), (), dict)
    parts = [memory.part(gm, "turn", "table/fight.html:turn", View(gm=gm, turn=view.turn))]
    for number, side in enumerate(view.sides):
        heading = View(name=side.name, roll=side.roll, place=number)
        combatants = [row(memory, rows, place, everyone[place.id].view, gm) for place in side.combatants]
        parts.append(memory.part(gm, f"side-{number}", "table/fight.html:side", heading, combatants))
    frame = View(gm=gm, order=view.turn.turn_order, order_name=view.turn.order_name)
    return memory.part(gm, "fight", "table/fight.html:fight", frame, parts)


def row(memory: Memory, rows: Rows, place: CombatantView, character: CharacterView, gm: bool) -> Part:
    """A combatant is waiting, acting and done in every round, so all three are kept."""
    key = place.id, place.current, place.acted
    last = rows.get(key)
    if last and last.view[1] == place and (last.view[2] is character or looks(last.view[2]) == looks(character)):
        return last
    about = place.id, character.kind == "npc", character.hidden, place.score, place.side
    menu = [memory.part(gm, f"menu-{place.id}", "table/fight.html:combatant_menu", about)] if gm else []
    rows[key] = Part(f"f-{place.id}", "table/fight.html:combatant", (gm, place, character), menu)
    return rows[key]


def looks(character: CharacterView) -> tuple[object, ...]:
    """What a row shows of a character."""
    c = character
    return c.name, c.kind, c.hidden, c.portrait, c.colour, c.conditions, c.health, c.harm, c.shortcuts[:1]
