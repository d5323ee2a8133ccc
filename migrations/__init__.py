"""The store's Alembic migrations. They ship in the wheel as `connote.migrations`."""
