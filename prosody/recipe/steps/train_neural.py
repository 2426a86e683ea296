"""Fine-tune the neural segmenter. After a crash, the same call goes on from its last checkpoint.

example:
  steps/train_neural.sh --set layers=4 --set epochs=2 data/train data/dev exp/neural
"""

import sys

from prosody.recipe import model_step
from prosody.recipe.lineup import Stage

if __name__ == "__main__":
    sys.exit(model_step.main(__doc__, Stage.NEURAL, "neural"))
