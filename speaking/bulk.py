"""Statements about tens of thousands of rows."""

from collections.abc import Iterable, Iterator, Sequence

from django.db import connection, models

IDS_IN_A_QUERY = 10_000


def in_batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    """A database takes only so many parameters in one statement."""
    return (ids[start : start + IDS_IN_A_QUERY] for start in range(0, len(ids), IDS_IN_A_QUERY))


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[float | None]]
) -> None:
    """`bulk_create` for rows of plain numbers, in a fraction of its time."""
    quote = connection.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})"
    if listed := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(statement, listed)
