"""Lays out the values of `search.present` for a terminal. Mail text is escaped before it gets colour."""
