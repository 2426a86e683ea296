"""N-gram estimation and hidden-event decoding. Log-probabilities are natural, except in ARPA files."""

START, END, UNKNOWN, BOUNDARY_TOKEN = "<s>", "</s>", "<unk>", "<SU>"
