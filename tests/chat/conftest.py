from types import SimpleNamespace

import pytest


@pytest.fixture
def t(new_game):
    game = new_game("d20")
    return SimpleNamespace(
        game=game, gm=game.gm, ada=game.player("Ada"), bo=game.player("Bo"), tom=game.join("Old Tom")
    )


@pytest.fixture
def table(server):
    """The GM, Ada and Bo, through HTTP."""
    gm = server.account().found("d20")
    return gm, gm.invite("Ada"), gm.invite("Bo")
