"""Reads and writes the table of attachments: users' data and the source code of plug-ins."""

import json
import zlib
from sqlite3 import Connection

from gpengine.attachment import Attachment
from gpengine.plugins.declaration import Declaration
from gpengine.problems.dataset import Dataset
from sessions.storage.checksums import checksum

_TYPES = {kind.__name__: kind for kind in (Dataset, Declaration)}


def stored_digests(connection: Connection) -> set[str]:
    return {digest for [digest] in connection.execute("SELECT digest FROM attachment")}


def read_attachment(connection: Connection, digest: str) -> Attachment | None:
    """Return the attachment with this digest, or None if it is damaged."""
    query = "SELECT type, facts, body, origin, checksum FROM attachment WHERE digest = ?"
    try:
        kind, facts, body, origin, expected = connection.execute(query, [digest]).fetchone()
        attachment = _TYPES[kind](
            json.loads(facts), zlib.decompress(body), dict(json.loads(origin))
        )
    except zlib.error, ValueError, TypeError, KeyError:
        return None
    needed = {"file", "line", "help"} if isinstance(attachment, Declaration) else set()
    is_sound = attachment.digest == digest and checksum(origin) == expected
    return attachment if is_sound and needed <= attachment.origin.keys() else None


def write_attachment(connection: Connection, attachment: Attachment) -> None:
    """Add the attachment, unless it is already there."""
    digest, facts, origin = attachment.digest, attachment.facts, json.dumps(attachment.origin)
    if not connection.execute("SELECT 1 FROM attachment WHERE digest = ?", [digest]).fetchone():
        body = zlib.compress(attachment.body, level=1)
        row = digest, type(attachment).__name__, json.dumps(facts), origin, body, checksum(origin)
        connection.execute("INSERT INTO attachment VALUES (?, ?, ?, ?, ?, ?)", row)
