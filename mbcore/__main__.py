"""`python -m mbcore` is the `mbcore` command."""

import sys

from mbcore.commands.main import main

if __name__ == "__main__":
    sys.exit(main())
