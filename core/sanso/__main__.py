import sys

from sanso.cli import main

sys.exit(main())
