# Also trains a model without the interviews, to measure on a corpus left out of training.
ablations: true
