"""Train a hidden-event language model, or a token stream for one.

example:
  steps/train_lm.sh data/train exp/lm
  steps/train_lm.sh --set kind=classes --set count=50 data/train exp/classes
"""

import sys

from prosody.recipe import model_step
from prosody.recipe.lineup import Stage

if __name__ == "__main__":
    sys.exit(model_step.main(__doc__, Stage.LANGUAGE_MODELS, "ngram"))
