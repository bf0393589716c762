"""The computer players, the coach and the review."""
