"""Remembered sources and how far each is crawled."""

import sqlite3

SCHEMA = ""


class Sources:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def failed_months(self) -> int:
        return 0
