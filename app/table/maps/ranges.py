"""How far an action has to reach."""

from app.rules.action import Action, Preview
from app.table.draft import Draft


def range_words(table: Draft, action: Action, preview: Preview) -> list[str]:
    """What the tray says about the distance to the action's target, if both are on the map."""
    return []
