import sys

from prosody.cli import main

sys.exit(main())
