"""The real dice, ids and clock."""

import secrets
import time

from app.table.draft import World


def roll(sides: int) -> int:
    return secrets.randbelow(sides) + 1


def new_id() -> str:
    # Starts with a digit, which tells an id from a field's name in a path.
    return f"{secrets.randbelow(10)}{secrets.token_hex(8)}"


REAL = World(roll, new_id, lambda: int(time.time()))
