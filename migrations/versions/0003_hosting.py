"""The bin, and what processes need to share a campaign"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("deleted", sa.BigInteger()))
    op.add_column("commands", sa.Column("wrote", sa.JSON(none_as_null=True)))
    op.create_table(
        "presence",
        sa.Column("campaign", sa.Text(), nullable=False),
        sa.Column("process", sa.Text(), nullable=False),
        sa.Column("seats", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("campaign", "process", name=op.f("pk_presence")),
    )
