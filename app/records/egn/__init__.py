"""Euchre Game Notation (EGN), and its matches (EMN): reading 1.0 to 1.6, and writing 1.4."""
