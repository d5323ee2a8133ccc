"""The store's tables. A change here needs a migration, and a new `REVISION`."""

import sqlalchemy as sa

REVISION = "0002"
"""The newest migration. Naming it here spares every reader the import of Alembic."""
REVISION_TABLE = "connote_revision"

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
    }
)

models = sa.Table(
    "models",
    metadata,
    sa.Column("name", sa.String(64), primary_key=True),
    # Counted apart from the versions, so that a pruned number is never given out again.
    sa.Column("last_version", sa.Integer, nullable=False),
    sa.Column("live_version", sa.Integer, nullable=False),
)

versions = sa.Table(
    "versions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.ForeignKey("models.name"), nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("uid", sa.String(32), nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("created", sa.DateTime(timezone=True), nullable=False),
    # The order in which a name's versions went live. Rolling back walks down it.
    sa.Column("promotion", sa.Integer),
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("metrics", sa.JSON, nullable=False),
    sa.Column("words", sa.Integer, nullable=False),
    sa.Column("domains", sa.Integer, nullable=False),
    sa.Column("reviews", sa.BigInteger, nullable=False),
    sa.Column("bytes", sa.BigInteger, nullable=False),
    sa.Column("checksum", sa.String(64), nullable=False),
    sa.Column("kept", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.UniqueConstraint("name", "version"),
)


def _version_id() -> sa.Column[int]:
    return sa.Column("version_id", sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True)


domains = sa.Table(
    "domains",
    metadata,
    _version_id(),
    sa.Column("node", sa.Integer, primary_key=True),
    sa.Column("parent", sa.Integer),
    sa.Column("path", sa.JSON, nullable=False),
    sa.Column("reviews", sa.BigInteger, nullable=False),
)

merged_categories = sa.Table(
    "merged_categories",
    metadata,
    _version_id(),
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("path", sa.JSON, nullable=False),
    sa.Column("node", sa.Integer, nullable=False),
)

words = sa.Table(
    "words",
    metadata,
    _version_id(),
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("word", sa.Text, nullable=False),
    sa.Column("count", sa.BigInteger, nullable=False),
    sa.Column("p_common", sa.Double),
)

arrays = sa.Table(
    "arrays",
    metadata,
    _version_id(),
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("dtype", sa.Text, nullable=False),
    sa.Column("shape", sa.JSON, nullable=False),
    sa.Column("checksum", sa.String(64), nullable=False),
)

chunks = sa.Table(
    "chunks",
    metadata,
    _version_id(),
    sa.Column("array_place", sa.Integer, primary_key=True),
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
