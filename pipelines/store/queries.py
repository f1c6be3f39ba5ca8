"""The parts of queries that SQLAlchemy does not write alike for both databases, or not quickly for many rows."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import orjson
from sqlalchemy import ARRAY, JSON, ColumnElement, Connection, Select, Table, Text, literal
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

T = TypeVar("T")

_TEXTS = JSON().with_variant(ARRAY(Text), "postgresql")


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _write_among(among: _Among, compiler: SQLCompiler, **options: Any) -> str:
    sql = "({} IN (SELECT value FROM json_each({})))" if compiler.dialect.name == "sqlite" else "({} = ANY ({}))"
    return sql.format(*(compiler.process(part, **options) for part in among.clauses))


def among(column: ColumnElement[str], values: Iterable[str | None]) -> ColumnElement[bool]:
    """As `in_`, for any number of values: they are sent as one parameter."""
    return _Among(column, literal(list(values), _TEXTS))


def chunks(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def stream(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    """Rows as plain dicts, in constant memory."""
    result = connection.execute(query.execution_options(yield_per=1000))
    names = [str(name) for name in result.keys()]  # noqa: SIM118 (a result is no dict)
    return (dict(zip(names, row, strict=True)) for row in result)


def to_json(value: object) -> str:
    return orjson.dumps(value).decode()


def upsert(
    connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]], replace: Iterable[str] | None = None
) -> None:
    """Insert rows. Where the key is taken, replace the named columns (by default, all that the rows have)."""
    keys, mark = table.primary_key.columns.keys(), "?" if connection.dialect.name == "sqlite" else "%s"
    for some in chunks(rows):
        names = list(some[0])
        changes = [f"{name} = excluded.{name}" for name in (names if replace is None else replace) if name not in keys]
        action = f"({', '.join(keys)}) DO UPDATE SET {', '.join(changes)}" if changes and keys else "DO NOTHING"
        sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join([mark] * len(names))}) ON CONFLICT {action}"
        columns = [[row[name] for row in some] for name in names]
        for index, name in enumerate(names):
            if isinstance(table.c[name].type, JSON):
                columns[index] = list(map(to_json, columns[index]))
        connection.exec_driver_sql(sql, list(zip(*columns, strict=True)))
