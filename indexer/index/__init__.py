"""The index holds every commit and picks candidates: it may offer too many, never too few."""
