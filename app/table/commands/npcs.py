"""Numbered copies of a preset or an NPC: "Mook 1" to "Mook 4"."""

import re
from typing import Literal

from pydantic import Field

from app.rules.action import Action
from app.rules.character import Character
from app.rules.fields import Id, Number, Phrase
from app.rules.form import Choices
from app.rules.refusal import Refusal
from app.table.commands.fights import arrive
from app.table.draft import Draft
from app.table.state import AnyCharacter

HOW_MANY = {number: str(number) for number in range(1, 7)}


def add_copies(table: Draft, source: AnyCharacter, count: int, hidden: bool, name: str = "") -> list[AnyCharacter]:
    if source.kind == "pc":
        raise Refusal("Copy a preset or an NPC, not a player's character.", field="source")
    stem = name or re.sub(r" \d+$", "", source.name)[:70]
    first, sheet = make_way(table, stem, count, hidden), source.sheet.model_copy(deep=True)
    if taken := table.system.harm(sheet, table.options).taken:
        table.system.mark_harm(sheet, table.options, -taken)
    names = [stem] if first == count == 1 else [f"{stem} {number}" for number in range(first, first + count)]
    alike = {"kind": "npc", "hidden": hidden, "portrait": source.portrait, "version": source.version}
    return [table.add(source.model_validate(alike | {"name": each, "sheet": sheet.model_dump()})) for each in names]


def make_way(table: Draft, stem: str, count: int, hidden: bool) -> int:
    """The first copy's number. Open copies go before hidden ones, or a gap in the numbers would give those away."""
    pattern = re.compile(re.escape(stem) + r"(?: (\d{1,6}))?")
    namesakes = [(c, int(found[1] or 1)) for c in table.characters() if (found := pattern.fullmatch(c.name))]
    first = max((number for character, number in namesakes if hidden or not character.hidden), default=0) + 1
    for character, number in namesakes:
        if number >= first:
            table.change(character).name = f"{stem} {number + count}"
    return first


class AddNpcs(Action):
    """Copy a preset or another NPC several times, numbering the copies."""

    title, verb, least_role = "Add NPCs", "Add", "gm"

    type: Literal["npc.add"] = "npc.add"
    source: Id = Field("", title="Like")
    count: Number = Field(1, ge=1, le=50, title="How many")
    name: Phrase = Field("", max_length=70, title="Name (if different)")
    hidden: bool = Field(False, title="Hidden from players")
    join: bool = Field(True, title="Join the fight")

    def choices(self, table: Draft) -> Choices:
        everyone = table.all(Character).values()
        sources = {c.id: c.name for kind in ("preset", "npc") for c in everyone if c.kind == kind}
        joining = {True: "Join the fight"} if table.fight else {}
        return {"source": sources, "count": HOW_MANY, "join": joining}

    def check_choices(self, table: Draft) -> None:
        """`join` is harmless when there is no fight, and `add_copies` checks the source."""

    def run(self, table: Draft) -> None:
        copies = add_copies(table, table.character(self.source), self.count, self.hidden, self.name)
        if self.join and table.fight:
            arrive(table, copies)
        table.reply["characters"] = [copy.id for copy in copies]


COMMANDS = [AddNpcs]
