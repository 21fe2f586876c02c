"""The presets and adventures that come with each game."""

import pytest

from app.rules.character import Character
from app.rules.turns import Encounter
from app.systems.registry import game
from app.systems.space.quirks import PRESETS

ADVENTURES = [(system, name) for system in ("space", "ladder", "d20") for name in game(system).ready.adventures]


@pytest.mark.parametrize(("system", "adventure"), ADVENTURES)
def test_an_adventure_has_four_characters_who_meet_the_budget_exactly(new_game, system, adventure):
    state = new_game(system, adventure=adventure).state
    party = [character for character in state.all(Character).values() if character.kind == "pc"]
    assert len(party) == 4
    for character in party:
        steps = state.system.builder(character.sheet, state.options)
        assert [budget.text for step in steps for budget in step.budget if not budget.met] == [], character.name


@pytest.mark.parametrize(("system", "adventure"), ADVENTURES)
def test_an_adventures_encounter_starts_in_one_step_and_its_lurker_stays_hidden(new_game, system, adventure):
    table, ready = new_game(system, adventure=adventure), game(system).ready.adventures[adventure]
    (encounter,) = table.state.all(Encounter)
    table.gm.do("encounter.start", encounter=encounter)
    seen = {c.name for c in table.state.combatants(table.state.fight) if not c.hidden}
    assert seen == {*ready.party, *ready.foes}


def test_ready_made_quirks_are_approved_and_the_presets_among_them_are_unaltered():
    space, presets = game("space"), {quirk.name: quirk for quirk in PRESETS}
    sheets = [sheet for ready in space.ready.adventures.values() for sheet in (ready.party | ready.npcs).values()]
    for sheet in [*sheets, *space.ready.presets.values()]:
        for quirk in space.sheet.model_validate(sheet).quirks.values():
            assert quirk == presets.get(quirk.name, quirk).model_copy(update={"approved": True})
