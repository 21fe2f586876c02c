from pathlib import Path

import pytest

from app.systems.registry import GAMES
from app.web.templates import environment
from tests.toy.system import CoinToss

TOY = CoinToss()
EVERY_GAME = [game.id for game in (*GAMES, TOY)]


@pytest.fixture(autouse=True)
def with_the_toy_game():
    """All that a fourth game takes: a line in the registry, and its templates."""
    GAMES.append(TOY)
    environment.loader.searchpath.append(str(Path(__file__).parent / "templates"))
    yield
    GAMES.remove(TOY)
    environment.loader.searchpath.pop()
