"""`python -m citelsp`"""

import sys

from citelsp.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
