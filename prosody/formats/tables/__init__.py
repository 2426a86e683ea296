"""Tables with a row for each word: reading any with a header, and writing ours."""
