"""Imports a plug-in's files from their text, as a package that is private to that version.

Its `import helper` gives `gptui_plugin_<hash>.helper`. So versions never share a module, nothing
depends on what is on disk later, and the names of its records put the hash in the compile cache.
"""

import ast
import builtins
import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from types import ModuleType
from typing import Any

from gpengine.plugins.endless_loops import count_turns_in
from gpengine.plugins.sources import MAIN, code_name, module_name, split_files
from gpengine.plugins.user_modules import UserModules, is_standard

_MAIN_MODULE = "__plugin__"


class PluginPackage(Loader):
    """The import finder and loader for the modules of one version of a plug-in."""

    def __init__(self, source: str) -> None:
        self.name = module_name(source)
        self.files = split_files(source)
        self._disk: UserModules | None = None

    def run(self, disk: UserModules | None) -> ModuleType:
        """Run the plug-in's file. Given `disk`, add to `files` the modules that it may import."""
        if self.name not in sys.modules:
            sys.meta_path.insert(0, self)
        self._disk = disk
        try:
            importlib.invalidate_caches()
            module = importlib.import_module(f"{self.name}.{_MAIN_MODULE}")
            self._add_modules_named_in(MAIN, set())
        finally:
            self._disk = None
        return module

    def discard(self) -> None:
        """Undo `run`, unless an earlier load had run this version and may be using it."""
        if self not in sys.meta_path:
            return
        sys.meta_path.remove(self)
        for name in list(sys.modules):
            if name.partition(".")[0] == self.name:
                del sys.modules[name]

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        if package != self.name:
            return None
        if not inner:
            return ModuleSpec(name, None, is_package=True)
        path = MAIN if inner == _MAIN_MODULE else self._path_of(inner, is_relative=True)
        if path is None:
            return None
        return ModuleSpec(name, self, loader_state=path, is_package=path.endswith("/__init__.py"))

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        path = module.__spec__.loader_state
        code = compile(self.files[path], code_name(self.name, path), "exec", dont_inherit=True)
        count_turns_in(code)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(code, vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """The `__import__` of the plug-in's files, which redirects imports of their own modules."""
        if level or not self._is_own(name):
            module = builtins.__import__(name, globals, locals, fromlist, level)
            return self._own_importlib() if module is importlib else module
        module = builtins.__import__(f"{self.name}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self.name}.{name.partition('.')[0]}"]

    def _own_importlib(self) -> ModuleType:
        """A stand-in for `importlib`, whose `import_module` redirects as `_import` does."""

        def import_module(name: str, package: str | None = None) -> ModuleType:
            name = resolve_name(name, package)
            return importlib.import_module(f"{self.name}.{name}" if self._is_own(name) else name)

        module = ModuleType("importlib")
        vars(module).update(import_module=import_module, __getattr__=partial(getattr, importlib))
        return module

    def _is_own(self, name: str) -> bool:
        """Whether a module belongs to this version. Refuse a user's module that does not."""
        top = name.partition(".")[0]
        if is_standard(top):
            return False
        if self._path_of(top):
            return True
        if UserModules(None).read(top):
            raise ImportError(f"{top} is not part of this version; import it at the file's top")
        return False

    def _path_of(self, name: str, is_relative: bool = False) -> str | None:
        """The file of the module with this dotted name, which is read if it is new."""
        stem = name.replace(".", "/")
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            if path in self.files:
                return path
        if self._disk and (found := self._disk.read(name, is_relative)):
            path, self.files[path] = found
            return path
        return None

    def _add_modules_named_in(self, path: str, seen: set[str]) -> None:
        """Add the modules that a file's import statements name, recursively.

        Running the file misses the imports that are lazy, in a function or in a branch not taken.
        """
        seen.add(path)
        for name, is_relative in _imports_in(path, self.files[path]):
            self._path_of(name, is_relative)
        for other in sorted(self.files):
            if other not in seen:
                self._add_modules_named_in(other, seen)


def _imports_in(path: str, text: str) -> Iterator[tuple[str, bool]]:
    """Each dotted name that a file may import, parents first, and whether it does so relatively."""
    with suppress(SyntaxError):  # That is reported if the file is ever run.
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, start = getattr(node, "level", 0), _start_of(node, path)
                for alias in node.names:
                    parts = [*start, *alias.name.split(".")]
                    for end in range(1, len(parts) + 1):
                        yield ".".join(parts[:end]), level > 0


def _start_of(node: ast.Import | ast.ImportFrom, path: str) -> Sequence[str]:
    """The parts of the name that comes between `from` and `import`."""
    if isinstance(node, ast.Import):
        return []
    package = path.split("/")[: -node.level] if node.level else []
    return package + (node.module.split(".") if node.module else [])
