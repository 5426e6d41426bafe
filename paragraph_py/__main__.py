"""`python -m paragraph_py`."""

import sys

from paragraph_py.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
