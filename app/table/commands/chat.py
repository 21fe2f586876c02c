"""The chat box: plain words, and slash commands."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, StringConstraints

from app.dice.notation import DiceError, parse
from app.rules.action import Action, UndoneBy
from app.rules.fields import printable
from app.rules.refusal import Refusal
from app.table.draft import Draft


class Send(Action):
    """Say something, or roll: `text` is exactly what was typed in the chat box."""

    works_while_paused = True

    type: Literal["chat.send"] = "chat.send"
    text: Annotated[str, StringConstraints(min_length=1, max_length=10_000), BeforeValidator(printable)]

    def undone_by_whom(self, table: Draft) -> UndoneBy:
        return "gm" if table.rolled else "nobody"

    def run(self, table: Draft) -> None:
        if not self.text.startswith("/"):
            table.start_entry("chat")
            table.say(self.text)
            return
        word, _, rest = " ".join(self.text.split()).partition(" ")
        if word.lower() not in ("/r", "/roll"):
            raise Refusal(f"There is no command {word[:20]}. To roll, type /r 2d6+3.", field="text")
        try:
            expression = parse(rest)
            roll = expression.roll(table.roll)
        except DiceError as error:
            raise Refusal(str(error), field="text") from None
        table.start_entry("roll")
        table.say(expression.comment, roll=roll)


COMMANDS = [Send]
