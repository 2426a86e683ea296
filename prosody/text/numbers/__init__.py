"""Spoken numbers, letters and addresses in their written form."""
