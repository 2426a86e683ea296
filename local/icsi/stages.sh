# shellcheck shell=bash disable=SC2154
# The stages of a recipe with `ablations` and a `speaker_study`. They add to whatever stages 10 and 11 were.

apply_before_study=${functions[10]} score_before_study=${functions[11]}

apply_and_study_speakers() {
  "$apply_before_study"
  step local/icsi/study.sh --norms "$data/norms" "$data"/{train,dev,test} "$exp/output/speaker_study"
}

score_with_study() {
  "$score_before_study" "$@" --tables "$exp/output/speaker_study"
}

define_stage 10 "${titles[10]}, and study speaker adaptation" apply_and_study_speakers
define_stage 11 "${titles[11]}" score_with_study
