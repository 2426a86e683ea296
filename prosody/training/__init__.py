"""Making the parts of a model from labelled data. Nothing that applies a model imports this."""
