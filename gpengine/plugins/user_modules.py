"""Finds the user's own modules on disk, as opposed to installed packages, without running them."""

import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distributions
from importlib.util import decode_source
from pathlib import Path

GPTUI_PACKAGES = ("gpengine", "sessions", "tui")
_INSTALL_FOLDERS = ("site-packages", "dist-packages")


def is_standard(name: str) -> bool:
    """Whether a top-level name is Python's or gptui's, which no file of the user's can hide."""
    return name in sys.stdlib_module_names or name in GPTUI_PACKAGES or name == "__main__"


class UserModules:
    """Reads the modules that become part of a plug-in's version if it imports them."""

    def __init__(self, plugin: Path | None) -> None:
        self._beside = [plugin.resolve().parent] if plugin else []
        self._siblings = _installed_with(plugin.resolve()) if plugin else set()
        self._found: dict[str, list[Path]] = {}

    def read(self, name: str, is_relative: bool = False) -> tuple[str, str] | None:
        """The path and text of the module with this dotted name, if it is the user's."""
        top, *inner = name.split(".")
        if not self._found.get(top):
            places = self._beside_plugin(top) if is_relative else self._places(top)
            # As in Python, bare folders count only if there is no module or proper package.
            self._found[top] = [place for place in places if _file_of(place)][:1] or places
        places = [place.joinpath(*inner) for place in self._found[top]]
        stem = name.replace(".", "/")
        for file in filter(None, map(_file_of, places)):
            path = f"{stem}/__init__.py" if file.stem == "__init__" else f"{stem}.py"
            return path, decode_source(file.read_bytes())
        is_namespace = any(place.is_dir() for place in places)
        return (f"{stem}/__init__.py", "") if is_namespace else None

    def _places(self, top: str) -> list[Path]:
        """Where a top-level module may be, as paths with no suffix."""
        if is_standard(top):
            return []
        places = [*self._beside_plugin(top), *filter(_exists, _on_import_path(top))]
        if top not in self._siblings and any(map(_is_installed, places)):
            return []
        return places

    def _beside_plugin(self, top: str) -> list[Path]:
        return [folder / top for folder in self._beside if _exists(folder / top)]


def _on_import_path(top: str) -> Iterator[Path]:
    """Yield where Python's finders locate a module. One in `sys.modules` may be from elsewhere."""
    for finder in sys.meta_path:
        if spec := finder.find_spec(top, None):
            if spec.submodule_search_locations:
                yield from map(Path, spec.submodule_search_locations)
            elif spec.has_location and spec.origin:
                yield Path(spec.origin).with_suffix("")
            return


def _file_of(place: Path) -> Path | None:
    files = (place / "__init__.py", place.with_name(f"{place.name}.py"))
    return next((file for file in files if file.is_file()), None)


def _exists(place: Path) -> bool:
    return place.is_dir() or _file_of(place) is not None


def _is_installed(place: Path) -> bool:
    folder = place.parent
    if folder.name in _INSTALL_FOLDERS:
        return True
    return any(place.name in packages for packages in _packages_in(folder))


def _installed_with(plugin: Path) -> set[str]:
    """The top-level modules of the distribution that a plug-in came in, if it is installed."""
    names = set()
    for folder in {Path(entry).resolve() for entry in sys.path} & set(plugin.parents):
        top = _top_of(plugin.relative_to(folder).as_posix())
        if _is_installed(folder / top):
            names.add(top)
            for packages in _packages_in(folder):
                if top in packages:
                    names |= packages
    return names


@cache
def _packages_in(folder: Path) -> list[set[str]]:
    """The top-level names of each distribution that an installer has put in a folder."""
    installed = distributions(path=[str(folder)])
    records = (distribution.read_text("RECORD") or "" for distribution in installed)
    return [set(map(_top_of, record.splitlines())) for record in records]


def _top_of(path: str) -> str:
    return path.partition("/")[0].partition(".")[0]
