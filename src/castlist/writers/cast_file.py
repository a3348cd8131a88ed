"""The cast file."""

from pydantic import TypeAdapter

from castlist.cast import Cast

_ADAPTER = TypeAdapter(Cast)


def cast_json(cast: Cast) -> str:
    return _ADAPTER.dump_json(cast).decode() + "\n"
