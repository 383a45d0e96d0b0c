"""What the terminal and the web site both show, decided once: wording, order, and how much.

Nothing here prints or names an option. `cli` and `web` only lay these values out.
"""
