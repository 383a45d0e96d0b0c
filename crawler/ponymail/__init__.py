"""Pony Mail Foal's API, and the ways around its faults."""
