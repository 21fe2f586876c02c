"""Tours: short plays that between them use every command. tests/test_design.py watches each of their steps.

Each module here has `tour(t)`, and may name the `GAMES` it suits. `t` is a `Cast`.
"""

from dataclasses import dataclass

from tests.support.game import Game, Player


@dataclass
class Cast:
    game: Game
    gm: Player
    ada: Player
    bo: Player
    """Like `watcher`, must receive the same whichever way the secrets fall."""
    watcher: Player
    foe: str
    lurker: str
    """A hidden NPC."""
    world: int

    def secret(self, one, other):
        """A tour is played twice, once with each."""
        return (one, other)[self.world]
