"""Transcripts in and out. Each format has a module with `read(source)`, `write(transcripts)` or both."""

from prosody.formats.reading import read, read_parts
from prosody.formats.writing import output_format, write, write_parts

__all__ = ["output_format", "read", "read_parts", "write", "write_parts"]
