"""A user's dataset or plug-in source, identified by a hash of its contents.

Settings refer to an attachment by that digest, and a session stores one copy of it.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema

from gpengine.errors import InputError

VERSION_LENGTH = 6


class Attachment:
    """Immutable content (`body`) and its metadata (`facts`), which together give its digest.

    `origin` only records where it came from, and is not part of the digest.
    """

    def __init__(self, facts: Mapping[str, Any], body: bytes, origin: Mapping[str, Any]) -> None:
        self.facts, self.body, self.origin = facts, body, origin
        hashed = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
        hashed.update(body)
        self.digest = hashed.hexdigest()

    @property
    def version(self) -> str:
        """The start of the digest, as shown to the user."""
        return self.digest[:VERSION_LENGTH]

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
        """Return `given` if it is an attachment or, in stored settings, look it up by digest."""
        found = attachments.get(given) if attachments and isinstance(given, str) else given
        if not isinstance(found, cls):
            raise InputError("is set by gptui, and cannot be written by hand")
        return found

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda given, info: cls.find(given, info.context),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda attachment: attachment.digest, when_used="json"
            ),
        )
