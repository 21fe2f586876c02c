"""What a line typed in the chat box asks for. Sending it and showing how it is read both start here."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from app.dice.notation import DiceError, Expression, parse
from app.dice.reading import TOO_MANY
from app.dice.terms import MOST_DICE
from app.rules.log import EntryKind
from app.rules.refusal import Refusal

SeenBy = Literal["table", "gm", "blind", "self"]
MOST_INLINE, LONGEST_INLINE = 20, 1000
SLASH_COMMANDS: dict[str, tuple[EntryKind, SeenBy]] = {
    **dict.fromkeys(("r", "roll"), ("roll", "table")),
    **dict.fromkeys(("gr", "gmr", "gmroll"), ("roll", "gm")),
    **dict.fromkeys(("br", "blindroll"), ("roll", "blind")),
    **dict.fromkeys(("sr", "selfroll"), ("roll", "self")),
    **dict.fromkeys(("w", "whisper"), ("whisper", "table")),
    **dict.fromkeys(("me", "em", "emote"), ("emote", "table")),
}
SLASH = re.compile(r"[/／]([^\W\d_]+)\s*")
INLINE = re.compile(r"`[^`]*`|\[\[(?:\s*/r(?:oll)?\s)?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\]")
"""Either code, which is left alone, or a roll, which may have labels in it."""


@dataclass(slots=True)
class Message:
    kind: EntryKind
    seen_by: SeenBy
    roll: Expression | None
    parts: list[str | Expression]
    """Its words, or the roll's comment, with the inline rolls among them."""
    expressions: list[Expression]

    def words(self, in_place_of_rolls: list[str]) -> str:
        figures = iter(in_place_of_rolls)
        return "".join([part if isinstance(part, str) else next(figures) for part in self.parts])


def read_message(text: str) -> Message:
    kind: EntryKind = "chat"
    seen_by: SeenBy = "table"
    start, roll = 0, None
    if slash := SLASH.match(text):
        word = unicodedata.normalize("NFKC", slash[1]).lower()
        if word not in SLASH_COMMANDS:
            raise Refusal(f"There is no command /{word[:20]}. There are /r, /gr, /br, /sr, /w and /me.", field="text")
        (kind, seen_by), start = SLASH_COMMANDS[word], slash.end()
    if kind == "roll":
        roll = read_roll(text, start, len(text))
        start = len(text.rstrip()) - len(roll.comment)
    elif kind == "emote" and start == len(text):
        raise Refusal("Say what you do, as in /me opens the door.", field="text")
    parts: list[str | Expression] = with_inline_rolls(text, start) if "[[" in text else [text[start:]]
    expressions = [part for part in (roll, *parts) if isinstance(part, Expression)]
    if len(expressions) > 1 and sum(expression.dice_count for expression in expressions) > MOST_DICE:
        raise Refusal(TOO_MANY, field="text")
    return Message(kind, seen_by, roll, parts, expressions)


def with_inline_rolls(text: str, start: int) -> list[str | Expression]:
    found = [match for match in INLINE.finditer(text, start) if match[1] is not None]
    if len(found) > MOST_INLINE or sum(len(match[1]) for match in found) > LONGEST_INLINE:
        limit = f"{MOST_INLINE} inline rolls, of {LONGEST_INLINE:,} characters in all"
        raise Refusal(f"A message can hold {limit}.", field="text")
    parts: list[str | Expression] = []
    for match in found:
        parts += text[start : match.start()], read_roll(text, *match.span(1))
        start = match.end()
    return [*parts, text[start:]]


def read_roll(text: str, start: int, end: int) -> Expression:
    """If it is ambiguous, each of the refusal's `choices` is the whole message with that roll spelled clearly."""
    try:
        return parse(text[start:end])
    except DiceError as error:
        choices = [{"label": label, "text": text[:start] + roll + text[end:]} for roll, label in error.choices.items()]
        raise Refusal(str(error), field="text", **({"choices": choices} if choices else {})) from None
