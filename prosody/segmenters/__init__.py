"""The parts of a model, as they are applied. prosody.training makes them."""
