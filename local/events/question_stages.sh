# shellcheck shell=bash disable=SC2154
# The stages of a recipe with `task: questions`.

# shellcheck source=local/events/shared_stages.sh
source "$PROSODY_ROOT/local/events/shared_stages.sh"

train_intonation() {
  step local/events/train_intonation.sh "$data/clips" "$exp/final"
}

score_intonation() {
  step local/events/score_intonation.sh "$data/clips" "$exp/final" "$exp/results"
}

define_stage 7 "learn question intonation" train_intonation
define_stage 11 "score the methods for questions" score_intonation
