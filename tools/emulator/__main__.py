"""Runs gfx1030 code in the emulator, and compares with lavapipe. Takes the options of `render`."""

import sys

from tools.corpus.worker import build
from tools.render.__main__ import main

if __name__ == "__main__":
    sys.argv += ["--worker", str(build("//tools/emulator:worker"))]
    sys.exit(main())
