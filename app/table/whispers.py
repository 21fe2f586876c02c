"""Whom a whisper is for."""

import re

from app.rules.log import GM
from app.rules.refusal import Refusal
from app.table.draft import Draft
from app.table.records import Seat

QUOTED = re.compile(r"""["“„]([^"“”]*)["”“]|\[([^\]]*)\]""")
WORD = re.compile(r"\S+")
LONGEST_NAME = 90
HOW = 'Write a whisper like /w gm psst, or /w "Old Tom" psst.'
Ear = tuple[str, str]
"""What the log calls somebody, and their place in an audience."""


def addressed(table: Draft, text: str, more: bool) -> tuple[str, list[str], str]:
    """The names at the start of the text, the whisper's audience, and the words. `more` says that a roll follows."""
    everyone = listeners(table)
    if quoted := QUOTED.match(text):
        name, end = quoted[1] or quoted[2] or "", quoted.end()
        names = [name] if key(name) in everyone else name.split(",")
    else:
        ends = [word.end() for word in WORD.finditer(text) if word.end() <= LONGEST_NAME] or [len(text)]
        fitting = [end for end in ends if key(text[:end]) in everyone] or ends[:1]
        if len({place for end in fitting for _, place in everyone.get(key(text[:end]), ())}) > 1 and fitting[1:]:
            # Or a character named “Bo I” would catch whispers that are meant for Bo.
            which = " or ".join(f'/w "{text[:end]}"' for end in fitting)
            raise Refusal(f"That starts with more than one name. Write {which}.", field="text")
        end = fitting[-1]
        names = [text[:end]]
    ears = dict.fromkeys(find(everyone, name) for name in names)
    words = text[end:].lstrip()
    if not (words or more):
        raise Refusal(f"There is nothing to whisper. {HOW}", field="text")
    # What a GM whispers is no secret from the GM, so it shows in “view as” and is exported.
    audience = [table.seat.id, *(place for _, place in ears), *([GM] if table.gm else [])]
    return ", ".join(name for name, _ in ears), list(dict.fromkeys(audience)), words


def key(name: str) -> str:
    return " ".join(name.casefold().split()).rstrip(",:")


def listeners(table: Draft) -> dict[str, set[Ear]]:
    """By name: the seats, and the characters in plain sight, for whom their player or the GM listens."""
    found: dict[str, set[Ear]] = {}
    for character in table.characters():
        if not character.hidden:
            seat = table.all(Seat).get(character.seat_id or "")
            ear = (f"{character.name} ({seat.name if seat else 'GM'})", place_of(seat) if seat else GM)
            found.setdefault(key(character.name), set()).add(ear)
    by_seat: dict[str, set[Ear]] = {}
    for seat in table.seats:
        by_seat.setdefault(key(seat.name), set()).add((seat.name, place_of(seat)))
    return found | by_seat | {"gm": {("the GM", GM)}}


def place_of(seat: Seat) -> str:
    return GM if seat.role == "gm" else seat.id


def find(everyone: dict[str, set[Ear]], name: str) -> Ear:
    """By a whole name or its first word. Nothing looser, because a wrong guess would give a secret away."""
    if not (wanted := key(name)):
        raise Refusal(f"Say whom it is for. {HOW}", field="text")
    ears = everyone.get(wanted) or {e for full, ears in everyone.items() if full.startswith(f"{wanted} ") for e in ears}
    if not ears:
        raise Refusal(f"Nobody at this table is called “{name.strip()[:40]}”. {HOW}", field="text")
    if len({place for _, place in ears}) > 1:
        which = " or ".join(sorted(name for name, _ in ears)[:5])
        raise Refusal(f"“{name.strip()}” could be {which}. Use the player's whole name.", field="text")
    return min(ears)
