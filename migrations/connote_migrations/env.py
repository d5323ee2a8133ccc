"""Runs on the connection that the store passes, or on CONNOTE_STORE from the `alembic` command."""

from alembic import context
from sqlalchemy import Connection

from connote.store import Store, schema


def migrate(connection: Connection) -> None:
    context.configure(connection, target_metadata=schema.metadata, version_table=schema.REVISION_TABLE)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with Store().database.engine.begin() as opened:
        migrate(opened)
