"""The database's tables for finished and imported games."""
