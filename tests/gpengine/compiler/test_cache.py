import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gpengine.compiler import cache as compile_cache
from gpengine.compiler.cache import CheckedFiles

SCRIPT = """from gpengine.compiler.entry_points import compiled
def add(a, b):
    return a + b
for b in (2, 0.5):
    print(compiled(add, 1, b, on_compile=lambda: print("compiled"))(1, b))
"""
COLD, WARM = ["compiled", "3", "compiled", "1.5"], ["3", "1.5"]


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")
    Path("script.py").write_text(SCRIPT)
    return lambda: subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE)


def output_of(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return output.decode().split()


def test_a_damaged_cache_is_made_again_by_several_processes_at_once(start):
    assert output_of(start()) == COLD
    cut, flipped = Path("cache").rglob("*.nbc")
    cut.write_bytes(cut.read_bytes()[:100])
    code = bytearray(flipped.read_bytes())
    code[code.index(b"\x7fELF") + 100] ^= 0xFF
    flipped.write_bytes(code)
    outputs = [output_of(each) for each in [start(), start(), start()]]
    assert [[it for it in each if it != "compiled"] for each in outputs] == [WARM] * 3
    assert flipped.read_bytes() != code
    assert output_of(start()) == WARM


def test_no_damaged_or_misplaced_entry_is_loaded():
    files = CheckedFiles(Path(), "sources", "entry")
    files.save("key", "code")
    [path] = Path().glob("*.nbc")
    sound = path.read_bytes()
    for place in range(len(sound)):
        flipped = sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :]
        for damaged in (sound[:place], flipped):
            path.write_bytes(damaged)
            assert files.load("key") is None
    files.save("other", "other code")
    [other] = set(Path().glob("*.nbc")) - {path}
    path.write_bytes(other.read_bytes())
    assert (files.load("key"), files.load("other")) == (None, "other code")


def age_all(days):
    for path in Path().iterdir():
        os.utime(path, (time.time() - days * 24 * 3600,) * 2)


def test_entries_of_other_sources_and_idle_ones_are_removed():
    old, new = (CheckedFiles(Path(), sources, "entry") for sources in ("old", "new"))
    new.save("idle", 1)
    new.save("used", 2)
    Path("entry.cpython-315.pyc").touch()
    age_all(days=31)
    new.load("used")
    Path("entry.do_runs_0123-59.py314.nbi").touch()
    new.save("latest", 3)
    assert [new.load(key) for key in ("idle", "used", "latest")] == [None, 2, 3]
    old.save("latest", 4)
    assert (new.load("latest"), old.load("latest")) == (None, 4)
    assert sorted(each.suffix for each in Path().iterdir()) == [".nbc", ".pyc"]


def test_the_cache_stays_within_its_size(monkeypatch):
    monkeypatch.setattr(compile_cache, "MAX_BYTES", 2500)
    files = CheckedFiles(Path(), "sources", "entry")
    files.save("first", bytes(1000))
    files.save("second", bytes(1000))
    age_all(days=2)
    files.load("first")
    files.save("third", bytes(1000))
    assert [bool(files.load(key)) for key in ("first", "second", "third")] == [True, False, True]


def test_a_folder_that_has_gone_costs_only_time():
    files = CheckedFiles(Path("gone"), "sources", "entry")
    files.save("key", "code")
    assert files.load("key") is None
