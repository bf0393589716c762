"""Alembic's entry point. app/db/migrate.py supplies the connection and the transaction."""

from alembic import context

from app.db import record_schema, schema  # noqa: F401  (Importing declares the tables.)

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=schema.metadata,
    render_as_batch=True,  # SQLite alters a table by copying it.
)
context.run_migrations()
