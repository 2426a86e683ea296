# shellcheck shell=bash disable=SC2154
# The stages of a recipe with `task: detectors`.

# shellcheck source=local/events/shared_stages.sh
source "$PROSODY_ROOT/local/events/shared_stages.sh"
"$PROSODY_ROOT/local/events/check_detectors.sh" "${configs[@]}"
ask detectors detectors

train_detectors() {
  local name
  for name in "${detectors[@]}"; do
    spawn local/events/train_detector.sh "$data/clips" "$exp/$name"
  done
  finish
  quick local/events/collect_detectors.sh "${detectors[@]/#/"$exp/"}" "$exp/final"
}

score_detectors() {
  step local/events/score_detectors.sh "${detectors[@]/#/"$exp/"}" "$exp/results"
}

define_stage 7 "train and cross-validate the detectors" train_detectors
define_stage 11 "score the detectors" score_detectors
