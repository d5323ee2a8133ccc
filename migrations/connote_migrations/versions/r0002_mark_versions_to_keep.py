"""Mark versions to keep"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("versions", sa.Column("kept", sa.Boolean(), server_default=sa.false(), nullable=False))
