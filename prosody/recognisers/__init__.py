"""The recognisers and aligners that recipes run. `recognise` returns the 1-best, and may write lattices."""
