"""What is left of a turn's movement. It is a reminder: going further is shown, never refused."""

from app.rules.turns import Encounter
from app.table.draft import Draft
from app.table.maps.records import Token
from app.table.state import Records


def own_turn(table: Records, token: Token) -> Encounter | None:
    fight = table.fight
    return fight if fight and fight.current == token.character_id else None


def turn_name(fight: Encounter) -> str:
    return f"{fight.id}-{fight.beat}"


def in_hand(fight: Encounter, token: Token) -> float:
    return token.movement if token.turn == turn_name(fight) else 0


def unspent(table: Records, fight: Encounter, token: Token) -> dict[str, float]:
    moves = table.system.moves(table.character(token.character_id).sheet, table.options)
    return {part: far for part, far in moves.items() if part not in fight.combatants[token.character_id].spent}


def movement_left(table: Records, token: Token) -> float | None:
    """In the game's unit. None outside the token's turn, and in a game that does not count movement."""
    fight = own_turn(table, token)
    if not fight or not table.system.moves(table.character(token.character_id).sheet, table.options):
        return None
    return in_hand(fight, token) + sum(unspent(table, fight, token).values())


def walk(table: Draft, token: Token, distance: float, in_view: bool) -> None:
    """Everybody sees which parts of a turn are ticked off, so a move out of view ticks none."""
    if not (fight := own_turn(table, token)):
        return
    token.turn, token.movement = turn_name(fight), round(in_hand(fight, token) - distance, 2)
    for part, far in unspent(table, fight, token).items():
        if in_view and token.movement < 0 < far:
            table.spend(table.character(token.character_id), part)
            token.movement += far
