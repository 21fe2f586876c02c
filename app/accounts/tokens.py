"""Tokens: sign-ins, API keys, seats and one-time links. Only a hash of each is stored."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from app.store.schema import tokens

Purpose = Literal["host", "gm_invite", "sign_in", "api", "seat", "seat_link"]
WEEK = 7 * 24 * 3600
ONE_TIME: tuple[Purpose, ...] = ("host", "gm_invite", "seat_link")


@dataclass(frozen=True, slots=True)
class Pass:
    """The right to one seat. It lapses when the seat is removed or moves on a generation."""

    campaign_id: str
    seat_id: str
    generation: int


@dataclass(frozen=True, slots=True)
class Token:
    hash: str
    purpose: Purpose
    user_id: str | None
    seat: Pass | None


def digest(secret: str) -> str:
    # A fast hash is enough: the secret is 192 random bits, not a password.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def mint(connection: Connection, purpose: Purpose, user_id: str | None = None, seat: Pass | None = None) -> str:
    secret, now = secrets.token_urlsafe(24), int(time.time())
    holder = {"campaign_id": seat.campaign_id, "seat_id": seat.seat_id, "generation": seat.generation} if seat else {}
    expires = now + WEEK if purpose in ONE_TIME else None
    connection.execute(
        tokens.insert().values(
            hash=digest(secret), purpose=purpose, created=now, expires=expires, user_id=user_id, **holder
        )
    )
    return secret


def find(connection: Connection, presented: Iterable[str], *purposes: Purpose) -> list[Token]:
    query = select(tokens).where(tokens.c.hash.in_([digest(secret) for secret in presented]))
    return [
        Token(
            row.hash,
            row.purpose,
            row.user_id,
            Pass(row.campaign_id, row.seat_id, row.generation) if row.seat_id else None,
        )
        for row in connection.execute(query)
        if row.purpose in purposes and (row.expires is None or row.expires > time.time())
    ]


def revoke(connection: Connection, secret: str) -> bool:
    return connection.execute(tokens.delete().where(tokens.c.hash == digest(secret))).rowcount > 0


def use_up(connection: Connection, secret: str, *purposes: Purpose) -> Token | None:
    """Of two who present a one-time token at once, only one gets it."""
    found = find(connection, [secret], *purposes)
    return found[0] if found and revoke(connection, secret) else None
