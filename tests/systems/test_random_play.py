"""Whatever is tapped in whatever order, a game answers with a result or a sentence, and never crashes."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from app.rules.character import Character
from app.rules.refusal import Refusal
from app.table.commands.registry import commands
from app.table.draft import Draft
from app.table.views.tray import half_filled, tray_view

STEPS = 500
INTERRUPTIONS = [
    *[("undo", {}), ("turn.next", {}), ("fight.start", {}), ("fight.end", {}), ("check.ask", {"test": None})],
    *[("clock.start", {"clock": clock}) for clock in ("scene", "session", "adventure")],
    *[("character.harm", {"character": None, "amount": amount}) for amount in (-9, 2, 9)],
    *[("character.hide", {"character": None, "hidden": hidden}) for hidden in (False, True)],
    ("character.delete", {"character": None}),
]


def through_the_tray(game, player, sent, pick):
    """Opens the tray on a command, changes some of its choices, and sends it."""
    kind = commands(game.state.system)[sent["type"]]
    tray = tray_view(Draft(game.state, player.seat), half_filled(kind, sent))
    values = {field.name: "Words" if field.widget == "text" else field.value for field in tray.fields}
    for field in tray.fields:
        if field.widget == "switch":
            values[field.name] = pick.random() < 0.2
        elif field.widget == "one":
            values[field.name] = pick.choice(list(field.choices))
    command = tray.command | ({"fields": values} if tray.nested else values)
    player.do(command.pop("type"), **command)


@pytest.mark.parametrize(("system", "adventure"), [("space", "talent"), ("ladder", "salvage"), ("d20", "bell")])
def test_random_play_never_crashes(new_game, system, adventure):
    game, pick, done = new_game(system, adventure=adventure), random.Random(1), Counter()
    rules, players = game.state.system, {}
    for character in list(game.state.all(Character).values()):
        if character.kind == "pc":
            players[character.id] = game.join(f"Player of {character.name}")
            players[character.id].do("character.take", character=character.id)
    actions = [action.model_fields["type"].default for action in (rules.check, *rules.actions)]

    for _ in range(STEPS):
        who = pick.choice([c for c in game.state.all(Character).values() if c.kind != "preset"])
        known = {
            "character": who.id,
            "test": pick.choice(list(rules.tests(game.state.options))),
            "quirk": next(iter(getattr(who.sheet, "quirks", "")), ""),
            "amount": -1,
        }
        offers, luck = game.gm.offers(), pick.random()
        with suppress(Refusal):
            if offers and luck < 0.55:
                card, offer = pick.choice(offers)
                player = players.get(offer.character, game.gm)
                sent = {"card": card, "offer": offer.offer, "character": offer.character}
                if offer.adjustable:
                    through_the_tray(game, player, {"type": "card.answer", **sent}, pick)
                else:
                    player.do("card.answer", **sent)
            elif luck < 0.85:
                kind = pick.choice(actions)
                action = commands(rules)[kind]
                sent = {
                    name: known[name] for name, f in action.model_fields.items() if f.is_required() and name in known
                }
                player = game.gm if action.least_role == "gm" else players.get(who.id, game.gm)
                through_the_tray(game, player, {"type": kind, **sent}, pick)
            else:
                kind, fields = pick.choice(INTERRUPTIONS)
                game.gm.do(kind, **{name: known[name] if value is None else value for name, value in fields.items()})
            done[game.outcome.receipt.type] += 1
        players[pick.choice(list(players))].offers()

    assert min(done["attack"], done["card.answer"]) > 3
    assert game.reloaded().records == game.state.records
