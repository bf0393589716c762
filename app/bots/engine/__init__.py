"""The fast model of a deal, and the search over it. Only the workers import this package."""
