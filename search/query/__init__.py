"""From what the user typed to what the index is asked.

`query` is the value. `kinds` decides whether its text is a symbol, a path or a hash, and makes a lookup for
each. `filters` narrows the commits and files. `answer`, one level up, runs them.
"""
