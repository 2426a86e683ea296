# shellcheck shell=bash disable=SC2154
# What the recipe accents adds to the detectors' stages: LibriSpeech's labels, and the calibration of focus.

clips_of() {
  [[ $1 == read_speech ]] && echo "$data/prominence" || echo "$egs/$1/data"
}

label_and_make_clips() {
  step local/events/label_prominence.sh "$data/prepared/prominence.txt" "$egs/read_speech/data" "$data/prominence"
  make_features_and_clips
}

train_and_calibrate() {
  train_each_detector
  step local/events/calibrate_focus.sh "$data/clips" "$exp/accent" "$exp/focus" "$exp/calibrated"
  collect_detectors "${detectors[@]}" calibrated
}

score_with_calibration() { score_detectors --tables "$exp/calibrated"; }

define_stage 3 "${titles[3]}" label_and_make_clips
define_stage 7 "${titles[7]}" train_and_calibrate
define_stage 11 "${titles[11]}" score_with_calibration
