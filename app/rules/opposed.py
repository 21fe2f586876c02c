"""What attacks and contests have in common, in every game."""

from typing import Any

from pydantic import Field

from app.rules.action import CharacterAction
from app.rules.fields import Id
from app.rules.form import Choices
from app.rules.system import Shortcut
from app.rules.table import Table

ATTACK = Shortcut("Attack", "swords", {"type": "attack"})


class Opposed(CharacterAction):
    """Something that a character does against another."""

    target: Id = Field("", title="Against")

    def heading(self, table: Table[Any, Any]) -> str:
        return f"{table.character(self.character).name}: {self.title.lower()}"

    def choices(self, table: Table[Any, Any]) -> Choices:
        return {"target": table.opponents(table.character(self.character))}
