"""Joins a plug-in's file and the user's modules that it imports into one text, and splits it.

That text is what is hashed, stored, exported and sent to a worker, and it loads like any plug-in.
With no modules it is just the file.
"""

import hashlib
import re
from collections.abc import Mapping

MAIN = ""  # The path of the plug-in's own file. A module's is like `package/helper.py`.
PATH_PATTERN = r"[\w/-]+\.py"
PREFIX = "gptui_plugin_"

_HEADING = "\n# ==== imported module: {} ====\n"


def join_files(files: Mapping[str, str]) -> str:
    """One source text: the plug-in's file, and then each module under a heading."""
    modules = sorted(files.keys() - {MAIN})
    return files[MAIN] + "".join(_HEADING.format(path) + files[path] for path in modules)


def split_files(source: str) -> dict[str, str]:
    """Each file's text, by its path."""
    main, *rest = re.split(_HEADING.format(f"({PATH_PATTERN})"), source)
    return {MAIN: main} | dict(zip(rest[::2], rest[1::2], strict=True))


def module_name(source: str) -> str:
    """The name of the package that a source runs as. Each version has its own."""
    return PREFIX + hashlib.sha256(source.encode()).hexdigest()[:16]


def code_name(module: str, path: str) -> str:
    """The file name that tracebacks show for one of a plug-in's files."""
    return module if path == MAIN else f"{module}/{path}"


def path_in(name: str) -> str:
    """The path within a name that `code_name` made."""
    return name.partition("/")[2] if name.startswith(PREFIX) else MAIN
