"""BER, NIST error and F; alignment to recognised words; significance."""
