"""Guests, accounts, ratings and manners."""
