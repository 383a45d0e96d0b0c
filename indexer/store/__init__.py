"""The record: one SQLite file with the raw mail, the state of each crawl, and the watches.

Everything else, the index included, can be rebuilt from it. `database` opens the file and owns its format.
"""
