"""Runs gfx1030 code in the emulator, and compares with lavapipe. Takes the options of `render`."""

import sys

from tools.render.__main__ import main

if __name__ == "__main__":
    sys.exit(main("//tools/emulator:worker"))
