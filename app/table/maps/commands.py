"""Every command on a map."""

from app.rules.action import Action
from app.table.maps import drawing, preparing, tokens, walls

COMMANDS: list[type[Action]] = [*preparing.COMMANDS, *tokens.COMMANDS, *walls.COMMANDS, *drawing.COMMANDS]
