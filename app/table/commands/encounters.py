"""Encounters: fights that are prepared for later, or on hold."""

from typing import Literal

from pydantic import Field

from app.rules.action import Action
from app.rules.cast import labelled, party
from app.rules.character import Character
from app.rules.fields import Id, Name, Number
from app.rules.form import Choices
from app.rules.refusal import Conflict, Refusal
from app.rules.turns import Encounter
from app.table.commands.fights import begin, enlist
from app.table.commands.npcs import HOW_MANY, add_copies
from app.table.draft import Draft


class Prepare(Action):
    """Set NPCs aside as an encounter to start later, with `count` new and hidden copies of a `preset`."""

    title, verb, least_role = "Prepare an encounter", "Save for later", "gm"

    type: Literal["encounter.prepare"] = "encounter.prepare"
    name: Name = Field("Ambush", title="Name")
    preset: Id = Field("", title="New NPCs, hidden until it starts")
    count: Number = Field(1, ge=1, le=50, title="How many")
    characters: list[Id] = Field([], max_length=200, title="Who is in it (revealed when it starts)")
    lurking: list[Id] = Field([], max_length=200, title="Who stays hidden even then")
    encounter: Id = Field("", description="The encounter to replace, if any.")

    def choices(self, table: Draft) -> Choices:
        npcs = [character for character in table.characters() if character.kind == "npc"]
        lurkers = {c.id: c.name for c in npcs if c.hidden and c.id in self.characters}
        presets = {c.id: c.name for c in table.all(Character).values() if c.kind == "preset"}
        new: Choices = {"preset": {"": "None", **presets} if presets else {}, "count": HOW_MANY if self.preset else {}}
        return new | {"characters": labelled(npcs), "lurking": lurkers}

    def run(self, table: Draft) -> None:
        if not (self.characters or self.preset):
            raise Refusal("Pick a preset, or at least one NPC.", field="characters")
        if self.encounter:
            encounter = table.change(table.get(Encounter, self.encounter))
            if encounter.status != "prepared":
                raise Conflict("That encounter has already started.")
            encounter.name, encounter.combatants = self.name, {}
        else:
            encounter = table.add(Encounter(name=self.name, turn_order=table.system.turn_order))
        enlist(encounter, map(table.character, self.characters))
        if self.preset:
            enlist(encounter, add_copies(table, table.character(self.preset), self.count, hidden=True))
        for character in self.lurking:
            encounter.amend(character, lurking=True)
        table.reply["encounter"] = encounter.id


class Launch(Action):
    """Start a prepared encounter, with the party and its NPCs revealed; or resume a fight that is on hold."""

    least_role = "gm"

    type: Literal["encounter.start"] = "encounter.start"
    encounter: Id

    def run(self, table: Draft) -> None:
        fight = table.change(table.get(Encounter, self.encounter))
        on_hold = fight.status == "paused"
        begin(table, fight)
        if on_hold:
            return
        for npc in table.combatants(fight):
            if npc.hidden and not fight.combatants[npc.id].lurking:
                table.change(npc).hidden = False
        enlist(fight, party(table))


class Discard(Action):
    """Delete an encounter that is not running. Its NPCs stay."""

    least_role = "gm"

    type: Literal["encounter.delete"] = "encounter.delete"
    encounter: Id

    def run(self, table: Draft) -> None:
        encounter = table.get(Encounter, self.encounter)
        if encounter.status == "running":
            raise Conflict("That fight is running. End it instead.")
        table.remove(encounter)


COMMANDS = [Prepare, Launch, Discard]
