"""The rules of Euchre: pure functions, with no clock, random source, socket or database."""
