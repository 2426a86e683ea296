"""Train the prosodic trees, or tune the pause threshold or an HMM over trees.

example:
  steps/train_trees.sh --set bags=5 data/train data/dev exp/trees
  steps/train_trees.sh --set text=lm data/train data/dev exp/hmm
"""

import sys

from prosody.recipe import model_step
from prosody.recipe.lineup import Stage

if __name__ == "__main__":
    sys.exit(model_step.main(__doc__, Stage.TREES, "trees"))
