"""Battle maps"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy import JSON, Boolean, Double, Integer, Text

revision = "0002"
down_revision = "0001"


def create(table: str, /, **columns: Any) -> None:
    columns = {"campaign_id": Text, "id": Text, "position": sa.BigInteger} | columns
    op.create_table(
        table,
        *(sa.Column(name, kind, nullable=False) for name, kind in columns.items()),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name=op.f(f"fk_{table}_campaign_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("campaign_id", "id", name=op.f(f"pk_{table}")),
    )


def upgrade() -> None:
    grid = {"grid": Text, "lines": Boolean, "step": Double, "origin": JSON, "scale": Double, "unit": Text}
    create(
        "maps", name=Text, width=Integer, height=Integer, picture=Text, shown=Boolean, **grid, fog=Text, sight=Integer
    )
    create("map_fogs", fog=Text)
    create("map_walls", walls=JSON)
    create("map_doors", map_id=Text, line=JSON, open=Boolean, locked=Boolean)
    create(
        "map_tokens",
        map_id=Text,
        character_id=Text,
        place=JSON,
        size=Double,
        hidden=Boolean,
        turn=Text,
        movement=Double,
    )
    create("map_drawings", map_id=Text, seat_id=Text, points=JSON, text=Text, private=Boolean)
    create("map_pointers", opened=Text, pinged=Text, place=JSON, pings=Integer)
