"""``python -m ontosub``."""

import sys

from ontosub.cli import main

if __name__ == "__main__":
    sys.exit(main())
