"""Combine models, with weights tuned on development data.

example:
  steps/combine.sh --set 'members=[lm, trees]' data/train data/dev exp/both
"""

import sys

from prosody.recipe import model_step
from prosody.recipe.lineup import Stage

if __name__ == "__main__":
    sys.exit(model_step.main(__doc__, Stage.COMBINE, "interpolation"))
