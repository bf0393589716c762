"""A Euchre server that anyone can host."""
