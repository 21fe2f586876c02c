"""The chat box: plain words, slash commands and inline rolls."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, StringConstraints

from app.dice.notation import DiceError, Expression
from app.dice.roll import Roll
from app.dice.terms import MOST_DICE
from app.rules.action import Action, UndoneBy
from app.rules.fields import Id, printable
from app.rules.log import GM, UNSEEN, Audience, Entry, Secret
from app.rules.refusal import Refusal
from app.table.commands import saved_rolls
from app.table.draft import Draft
from app.table.messages import Message, read_message
from app.table.whispers import addressed


class Send(Action):
    """Say something, or roll: `text` is exactly what was typed in the chat box. `character` is who speaks."""

    works_while_paused = True

    type: Literal["chat.send"] = "chat.send"
    text: Annotated[str, StringConstraints(min_length=1, max_length=10_000), BeforeValidator(printable)]
    character: Id | None = None

    def undone_by_whom(self, table: Draft) -> UndoneBy:
        audience = table.entry.audience if table.entry else None
        return "gm" if table.rolled and (audience is None or GM in audience) else "nobody"

    def run(self, table: Draft) -> None:
        message = read_message(self.text)
        to, audience = "", roll_audience(message, table.seat.id)
        if message.kind == "whisper":
            to, audience, message.parts[0] = addressed(table, str(message.parts[0]), more=len(message.parts) > 1)
        entry = table.start_entry(message.kind, audience)
        entry.to = to
        if self.character:
            speak_as(table, entry, self.character)
        rolls = roll_all(table, message.expressions)
        inline = rolls[1:] if message.roll else rolls
        words = message.words([roll.figure for _, roll in inline])
        if message.seen_by == "blind":
            table.say(Secret(words, message.words([f"[[{roll.notation}]]" for _, roll in inline])))
            table.say(f"Rolled {message.roll} blind.", tone="quiet")
            entry.blind = True
            table.say(roll=rolls[0][1])
        else:
            table.say(words, roll=rolls[0][1] if message.roll else None)
        for comment, roll in inline:
            table.say(comment, roll=roll, tone="quiet")


def roll_audience(message: Message, seat_id: str) -> Audience:
    return None if message.seen_by == "table" else [seat_id] if message.seen_by == "self" else [GM, seat_id]


def speak_as(table: Draft, entry: Entry, character_id: str) -> None:
    character = table.controlled(character_id)
    if character.kind == "preset":
        raise Refusal(f"{character.name} is a preset, and not in play.", field="character")
    entry.speaker, entry.player = UNSEEN if character.hidden else character.name, table.seat.name


def roll_all(table: Draft, expressions: list[Expression]) -> list[tuple[str, Roll]]:
    """Each roll with its comment. They share the message's allowance of dice."""
    rolls, left = [], MOST_DICE
    for expression in expressions:
        try:
            roll = expression.roll(table.roll, left)
        except DiceError as error:
            raise Refusal(str(error), field="text") from None
        left -= len(roll.dice)
        rolls.append((expression.comment, roll))
    return rolls


COMMANDS = [Send, *saved_rolls.COMMANDS]
