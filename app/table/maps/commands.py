"""Commands."""

from app.rules.action import Action

COMMANDS: list[type[Action]] = []
