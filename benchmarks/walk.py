"""A long walk of random keys through the app. It fails if the app ends, or contains any error."""

import argparse
import asyncio
import os
import sys
import time
import traceback
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.tui.walking import walk


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keys", type=int, default=5000)
    parser.add_argument("--pace", type=float, default=0, help="mean ms between keys; 0 for bursts")
    options = parser.parse_args()

    start = time.monotonic()
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_STATE_HOME"] = folder
        result = asyncio.run(walk(options.seed, options.keys, options.pace / 1000))
    for error in result.errors:
        traceback.print_exception(error)
    print(
        f"Seed {options.seed}, pace {options.pace:g} ms: {result.keys:,} keys "
        f"in {time.monotonic() - start:.0f} s. The app {'ENDED' if result.has_ended else 'went on'}"
        f", with {len(result.errors)} contained errors. "
        f"Screens: {', '.join(sorted(result.screens))}."
    )
    return 1 if result.has_ended or result.errors else 0


if __name__ == "__main__":
    sys.exit(main())
