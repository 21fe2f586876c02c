"""What the commands on a map have in common."""

from app.rules.action import Action, UndoneBy
from app.rules.fields import Id
from app.table.draft import Draft
from app.table.maps.finding import seen_map
from app.table.maps.records import BattleMap, Fog


class MapAction(Action):
    heavy = True

    map: Id

    def board(self, table: Draft) -> BattleMap:
        return seen_map(table, self.map, table.gm)

    def undone_by_whom(self, table: Draft) -> UndoneBy:
        """What has been seen cannot be unseen, so a player may not take back a look."""
        revealed = (Fog.collection, self.map) in table.touched
        return "gm" if revealed and self.undone_by == "own seat" else self.undone_by
