"""The cast file, and its JSON Schema."""

import json

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from castlist.cast import FORMAT, Cast

_ADAPTER = TypeAdapter(Cast)


def cast_json(cast: Cast) -> str:
    return _ADAPTER.dump_json(cast).decode() + "\n"


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """A field's title would only repeat its name."""
        return False


def cast_schema() -> str:
    """Made from the types. Keys that it does not list are allowed, so a format may gain some."""
    schema = _ADAPTER.json_schema(schema_generator=_Untitled)
    schema["properties"]["format"] = {"const": FORMAT}
    schema["required"] = ["format", *schema["required"], "characters"]
    return json.dumps({"$schema": _Untitled.schema_dialect, **schema}, indent=2) + "\n"
