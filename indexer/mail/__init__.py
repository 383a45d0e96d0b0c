"""From bytes to commits: `files` finds the mails in a file, `message` decodes one, and `dialects` reads it.

Nothing here knows of the store or the index.
"""
