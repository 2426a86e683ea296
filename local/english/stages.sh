# shellcheck shell=bash disable=SC2154,SC2034
# The English recipe also tunes the fast model's threshold, and compares the final model with recognisers' own marks.

further_models=(final_fast)

combine_and_tune_fast() {
  combine
  step steps/choose_final.sh "$data/dev" "$exp/fast" "$exp/final_fast"
}

score_with_marks() {
  step local/english/compare_marks.sh "$data/test" "$exp/final" "$exp/output/marks"
  score --tables "$exp/output/marks"
}

define_stage 8 "${titles[8]}" combine_and_tune_fast
define_stage 11 "${titles[11]}" score_with_marks
