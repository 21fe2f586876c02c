"""Whom an action is aimed at."""

from typing import Any

from app.rules.character import Character, SheetT
from app.rules.refusal import Refusal
from app.rules.table import Table


def opponent(table: Table[SheetT, Any], character_id: str) -> Character[SheetT]:
    """The id is empty when the form had nobody to offer."""
    if not character_id:
        raise Refusal("There is nobody else here. The GM can add or reveal an NPC.", field="target")
    return table.character(character_id)
