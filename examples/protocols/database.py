"""Helpers for sqlite.congu."""

import sqlite3


def with_table():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (x)")
    return connection


def in_transaction(connection):
    try:
        return connection.in_transaction
    except sqlite3.ProgrammingError:  # It is closed.
        return False
