"""A read-only site over the Python API. It renders on the server and sends no scripts.

Each page's module asks the API, and its template lays out the values of `search.present` that the command
prints. `visit` and `turns` keep one request from holding up others.
"""
