"""A module for each script in steps/. Its docstring is the script's help."""
