"""A table with a game's ready-made adventure."""

import re

from app.systems.registry import game


def found_adventure(server, system, **fields):
    return server.account().found(system, adventure=next(iter(game(system).ready.adventures)), **fields)


def sit_down(people, gm, name="Ada", **options):
    """A player with a ready-made character: their page, and the character's id."""
    page = people.player(gm, name, **options)
    page.get_by_role("button", name=re.compile("^Play ")).first.click()
    return page, page.locator(".sheet").get_attribute("data-id")


def sheet_of(gm, character):
    return next(found["sheet"] for found in gm.state()["characters"] if found["id"] == character)


def rolls(gm):
    return [entry for entry in gm.log() if entry["rolls"]]
