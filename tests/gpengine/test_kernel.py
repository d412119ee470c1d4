import subprocess
import sys
from pathlib import Path

SCRIPT = """from gpengine.evolution.kernel import compiled
def add(a, b):
    return a + b
print(compiled(add, 1, 2)(1, 2), compiled(add, 1, 0.5)(1, 0.5))
"""


def test_a_damaged_cache_is_made_again(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")
    Path("script.py").write_text(SCRIPT)
    assert subprocess.check_output([sys.executable, "script.py"]) == b"3 1.5\n"
    for file in (cached := list(Path("cache").rglob("*.nbc"))):
        file.write_bytes(file.read_bytes()[:100])
    assert subprocess.check_output([sys.executable, "script.py"]) == b"3 1.5\n"
    assert [file.stat().st_size > 100 for file in cached] == [True, True]
