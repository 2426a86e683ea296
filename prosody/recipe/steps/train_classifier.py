"""Train MaxEnt or boosting, on words, prosody and other models' cross-validated posteriors.

example:
  steps/train_classifier.sh data/train data/dev exp/maxent
  steps/train_classifier.sh --set rounds=500 data/train data/dev exp/boosting
"""

import sys

from prosody.recipe import model_step
from prosody.recipe.lineup import Stage

if __name__ == "__main__":
    sys.exit(model_step.main(__doc__, Stage.CLASSIFIERS, "maxent"))
