"""A read-only site over the Python API. It renders on the server and sends no scripts.

`views` asks the API, and the templates lay out the same values of `search.present` that the command prints.
"""
