"""Finished and imported games: their record, history, statistics and notation."""
