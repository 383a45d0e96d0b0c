"""Generated pages, compared as a reader sees them."""
