"""What the scripts in steps/ run: a module for each in `steps`, and beside it what they share."""
