"""The SQL views `places`, `jobs` and `events`: current records with typed columns, for other programs to read."""

import logging

from sqlalchemy import Connection, inspect

from pipelines.items import KIND_FIELDS

logger = logging.getLogger(__name__)

# SQLite has no type for days or lists: they are ISO text and JSON there.
_TYPES = {
    **dict.fromkeys(("latitude", "longitude", "salary_min", "salary_max"), ("real", "double precision")),
    **dict.fromkeys(("start", "end", "deadline"), ("text", "date")),
    "online": ("integer", "boolean"),
    "regions": ("text", "jsonb"),
}
_FIELD = ("CAST(json_extract(fields, '$.{name}') AS {type})", "CAST(fields ->> '{name}' AS {type})")
_MOMENT = ("strftime('%Y-%m-%dT%H:%M:%S+00:00', {}, 'unixepoch')", "to_timestamp(floor({}))")
_SOURCES = ("sources", "CAST(sources AS jsonb)")
_NOW = ("CAST(strftime('%s', 'now') AS real)", "extract(epoch FROM now())")


def create_views(connection: Connection) -> None:
    dialect, database = connection.dialect.name == "postgresql", inspect(connection)

    def field(name: str) -> str:
        return _FIELD[dialect].format(name=name, type=_TYPES.get(name, ("text", "text"))[dialect])

    for kind, names in KIND_FIELDS.items():
        if database.has_table(f"{kind}s"):
            logger.warning("The view %ss is not made, since the database has something else of that name", kind)
            continue
        fields = [f'{field(name)} AS "{name}"' for name in (*names, "latitude", "longitude")]
        moments = [f"{_MOMENT[dialect].format(name)} AS {name}" for name in ("first_seen", "last_seen")]
        columns = ["id", *fields, "url", f"{_SOURCES[dialect]} AS sources", "method", "confidence", *moments]
        connection.exec_driver_sql(
            f"CREATE VIEW {kind}s AS SELECT {', '.join(columns)} FROM records"
            f" WHERE kind = '{kind}' AND gone_at IS NULL AND withheld_at IS NULL AND {field('status')} IS NULL"
            f" AND (expires_at IS NULL OR expires_at > {_NOW[dialect]})"
        )
