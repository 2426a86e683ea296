"""Word features from times, alignments and audio; text templates, classes and tags."""
