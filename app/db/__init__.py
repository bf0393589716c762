"""The database: its connection, its schema and the tables' log."""
