"""Users' data or code. Settings name it by its digest, and a session keeps one copy of it."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema

from gpengine.errors import InputError

VERSION_LETTERS = 6


class Attachment:
    """It is known by its facts and its body. Its origin only says where it came from."""

    def __init__(self, facts: Mapping[str, Any], body: bytes, origin: Mapping[str, Any]) -> None:
        self.facts, self.body, self.origin = facts, body, origin
        hashed = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
        hashed.update(body)
        self.digest = hashed.hexdigest()

    @property
    def version(self) -> str:
        return self.digest[:VERSION_LETTERS]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Attachment) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __str__(self) -> str:
        return self.version

    @classmethod
    def find(cls, given: Any, attachments: Mapping[str, Attachment] | None) -> Self:
        """The one given or, where settings are read back, the one with the given digest."""
        found = attachments.get(given) if attachments and isinstance(given, str) else given
        if not isinstance(found, cls):
            raise InputError("is set by gptui, and cannot be written by hand")
        return found

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda given, info: cls.find(given, info.context),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda it: it.digest, when_used="json"
            ),
        )
