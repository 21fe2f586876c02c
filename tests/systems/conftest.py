import pytest


@pytest.fixture
def game(new_game, request):
    """A table of the game that the test's module names as `GAME`."""
    return new_game(request.module.GAME)


@pytest.fixture
def gm(game):
    return game.gm
