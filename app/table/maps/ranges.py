"""How far an action has to reach."""

from app.rules.action import Action, CharacterAction, Preview
from app.table.draft import Draft
from app.table.maps.distances import figure, step_in_game_units, steps_between
from app.table.maps.finding import seen_token, shown_map


def range_words(table: Draft, action: Action, preview: Preview) -> list[str]:
    """What the tray says about the distance to the action's target, if both are on the map."""
    target, board = getattr(action, "target", None), shown_map(table)
    if not board or not isinstance(action, CharacterAction) or not isinstance(target, str):
        return []
    one, other = seen_token(table, board, action.character), seen_token(table, board, target)
    if not one or not other or one is other:
        return []
    apart = steps_between(board, one, other)
    words = f"{figure(apart * board.scale)} {board.unit} away"
    if preview.reach is None:
        return [words]
    within = apart * step_in_game_units(table, board) <= preview.reach + 0.005
    return [f"{words}, {'in range' if within else 'out of range'}"]
