"""The database's tables for finished and imported games. Times are Unix seconds."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from app.db.schema import metadata

games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("summary", Text, nullable=False),  # JSON.
    Column("deals", LargeBinary, nullable=False),  # JSON, deflated to a tenth.
)

# A game is filed for each of its players on every shelf that a filter can ask for, so that a page
# of history is one short run of this key however many games there are.
shelves = Table(
    "shelves",
    metadata,
    Column("player", Text, primary_key=True),
    Column("shelf", Text, primary_key=True),
    Column("at", Double, primary_key=True),
    Column("game", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# A bid is counted by its round, and by how far to the dealer's left the bidder sat (4 deals).
BID_COUNTS = tuple(
    f"{count}_{round}_{place}"
    for round in (1, 2)
    for place in (1, 2, 3, 4)
    for count in ("bids", "calls", "made", "euchred")
)
COUNTS = (
    *("games", "wins", "ties", "deals", "marches", "loners", "loners_made", "lone_marches"),
    *("defences", "euchres", *BID_COUNTS),
)

totals = Table(
    "totals",
    metadata,
    Column("player", Text, primary_key=True),
    Column("with_bots", Boolean, primary_key=True),
    *(Column(count, Integer, nullable=False) for count in COUNTS),
    sqlite_with_rowid=False,
)

company = Table(
    "company",
    metadata,
    Column("player", Text, primary_key=True),
    Column("role", Text, primary_key=True),  # "partner" or "opponent".
    Column("other", Text, primary_key=True),  # A player's id, or "bot".
    Column("with_bots", Boolean, primary_key=True),
    Column("games", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Index(None, "player", "role", "with_bots", "games"),
    sqlite_with_rowid=False,
)

reviews = Table(
    "reviews",
    metadata,
    Column("game", Text, primary_key=True),
    Column("asked_at", Double, index=True),  # Its place in the queue; null once it is done.
    Column("claim", Text),  # Names the attempt that is under way.
    Column("claimed_until", Double, nullable=False),  # After this, anyone may take it over.
    Column("attempts", Integer, nullable=False),
    Column("progress", Double, nullable=False),
    Column("review", LargeBinary),  # JSON, deflated.
)

grades = Table(
    "grades",
    metadata,
    Column("player", Text, primary_key=True),
    Column("game", Text, primary_key=True),
    Column("at", Double, nullable=False),  # When the game ended.
    Column("accuracy", Double, nullable=False),
    Column("worst_loss", Double, nullable=False),
    Column("worst", Text),  # That decision as JSON, if it was flagged.
    Index(None, "player", "at"),
    Index(None, "player", "worst_loss"),
)
