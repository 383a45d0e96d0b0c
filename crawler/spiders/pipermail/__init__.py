"""Pipermail, the archive of Mailman 2: static pages, and a text file for each period."""
