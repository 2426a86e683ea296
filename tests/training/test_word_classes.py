"""Classes from the exchange algorithm."""

import numpy as np

from prosody.training.classes import induce_classes


def test_induced_classes_group_words_that_are_used_alike():
    random = np.random.default_rng(0)
    groups = [["the", "a", "my"], ["cat", "dog", "bird", "fox"], ["runs", "sleeps", "eats"]]
    line = [token for _ in range(300) for token in [*(random.choice(group) for group in groups), "<SU>"]]
    classes = induce_classes([line], 3)
    assert sorted({classes[word] for word in group}.pop() for group in groups) == [2, 3, 4]
    assert all(len({classes[word] for word in group}) == 1 for group in groups)
