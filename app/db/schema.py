"""The database's tables for players and live play. Times are Unix seconds."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s"})
Serial = BigInteger().with_variant(Integer, "sqlite")  # SQLite counts up only a plain INTEGER.

players = Table(
    "players",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("username", Text, index=True, unique=True),  # A guest has none.
    Column("password_hash", Text),
    Column("link_hash", Text, index=True, unique=True),  # Of the personal link's token.
    Column("banned", Boolean, nullable=False, default=False),
    Column("merged_into", Text, index=True),  # The account that this guest signed in to.
    Column("created_at", Double, nullable=False),
    Column("changed_at", Double, index=True),  # Tells every process to look at this player again.
    Column("mu", Double),
    Column("sigma", Double),
    Column("rated_games", Integer, nullable=False, default=0),
    Column("standing", Double, index=True),  # The rating, once it is no longer provisional.
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("player", Text, nullable=False, index=True),
    Column("by_link", Boolean, nullable=False),
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Text, nullable=False),
    Column("at", Double, nullable=False, index=True),
    Index(None, "key", "at"),
)

ratings = Table(
    "ratings",
    metadata,
    Column("player", Text, primary_key=True),
    Column("game", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("rating", Integer, nullable=False),  # After that game.
    Column("walked_out", Boolean, nullable=False),
    Index(None, "player", "at"),
)

relations = Table(
    "relations",
    metadata,
    Column("player", Text, primary_key=True),
    Column("other", Text, primary_key=True, index=True),
    Column("kind", Text, nullable=False),  # "mute", or "block", which mutes too.
)

reports = Table(
    "reports",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("reporter", Text, nullable=False, index=True),
    Column("player", Text, nullable=False, index=True),
    Column("reason", Text, nullable=False),
    Column("said", Text, nullable=False),  # The reported player's latest lines at that table.
    Column("at", Double, nullable=False),
)

# The log is the truth about a table. This row repeats what lists and sweeps need to know.
tables = Table(
    "tables",
    metadata,
    Column("code", Text, primary_key=True),
    Column("load_from", BigInteger, nullable=False),  # The latest self-contained entry.
    Column("listing", Text, nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("changed_at", Double, nullable=False),
    Column("lobby_rank", Integer),  # Null unless the lobby shows it.
    Column("seeking", Text),  # The preset, while quick match may seat someone here.
    Column("sweep_at", Double, index=True),  # When to see whether it has been abandoned.
    Index(None, "lobby_rank", "opened_at"),
    Index(None, "seeking", "opened_at"),
)

log = Table(
    "log",
    metadata,
    Column("code", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("entry", Text, nullable=False),
)

members = Table(
    "members",
    metadata,
    Column("player", Text, primary_key=True),
    Column("code", Text, primary_key=True, index=True),
    Column("keen", Double),  # When home last had a reason to list this table; null if it has none.
    Index(None, "player", "keen"),
)

queues = Table(
    "queues",
    metadata,
    Column("preset", Text, primary_key=True),
    Column("opened", BigInteger, nullable=False),  # How many tables quick match has opened.
)

chat = Table(
    "chat",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("code", Text, nullable=False),
    Column("player", Text, nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False, index=True),
    Index(None, "code", "id"),
    sqlite_autoincrement=True,  # Else the id of a deleted line could be given again.
)

processes = Table(
    "processes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),  # Its presence rows count until then.
)

presence = Table(
    "presence",
    metadata,
    Column("process", Text, primary_key=True),
    Column("code", Text, primary_key=True, index=True),
    Column("player", Text, primary_key=True),
)
