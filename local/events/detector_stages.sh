# shellcheck shell=bash disable=SC2154
# The stages of a recipe with `task: detectors`.

# shellcheck source=local/events/shared_stages.sh
source "$PROSODY_ROOT/local/events/shared_stages.sh"
"$PROSODY_ROOT/local/events/check_detectors.sh" "${configs[@]}"
ask detectors detectors

train_each_detector() {
  local name
  for name in "${detectors[@]}"; do
    spawn local/events/train_detector.sh "$data/clips" "$exp/$name"
  done
  finish
}

# The arguments are folders in $exp. Where two have the same detector, the later one counts.
collect_detectors() {
  quick local/events/collect_detectors.sh "${@/#/"$exp/"}" "$exp/final"
}

train_detectors() {
  train_each_detector
  collect_detectors "${detectors[@]}"
}

# The arguments are further options of score_detectors.sh.
score_detectors() {
  step local/events/score_detectors.sh "$@" "${detectors[@]/#/"$exp/"}" "$exp/results"
}

define_stage 7 "train and cross-validate the detectors" train_detectors
define_stage 11 "score the detectors" score_detectors
