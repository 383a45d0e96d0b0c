"""A read-only site over the Python API. It renders on the server and sends no scripts."""
