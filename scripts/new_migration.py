"""Draft a migration for what the schema has gained: new_migration.py 0003 "Add seasons"."""

import sys
from tempfile import TemporaryDirectory

from alembic import command

from app.db.database import Database
from app.db.migrate import alembic_config, migrate

if __name__ == "__main__":
    _, number, message = sys.argv
    with TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/draft.db")
        migrate(database)
        config = alembic_config()
        with database.writer.begin() as db:
            config.attributes["connection"] = db
            command.revision(config, message, autogenerate=True, rev_id=number)
        database.close()
