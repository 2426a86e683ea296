# shellcheck shell=bash disable=SC2154
# The stages of a recipe whose recogniser is `kaldi`: a GMM that decodes compounds by their parts.

ask kaldi_conditions decoded_by kaldi
ask systems compound_systems
ask main_system main_compound_system

prepare_with_compounds() {
  prepare
  step local/german/train_compounds.sh "$data/prepared" "$exp/compounds"
}

decode_systems() {
  local system condition other_conditions
  step steps/train_gmm.sh --train-only "$data/prepared" "$exp/gmm"
  for system in "${systems[@]}"; do
    spawn local/german/decode_system.sh "$data/prepared" "$exp/gmm" "$exp/compounds" "$exp/systems/$system"
  done
  finish
  for condition in "${kaldi_conditions[@]}"; do
    step local/german/join_best.sh "$exp/compounds" "$exp/systems/${main_system[0]}" "$data/decoded/$condition"
  done
  ask other_conditions decoded_by pocketsphinx wav2vec2 k2
  ((${#other_conditions[@]} == 0)) || decode
}

# The letter aligner is the recogniser's GMM, and is not trained again.
align_with_recogniser() {
  local aligner
  ask aligner aligner
  if [[ ${aligner[0]} == letters ]]; then
    align_words --gmm "$exp/gmm"
  else
    align_words
  fi
}

recompose_compounds() {
  step local/german/recompose.sh "$data/prepared" "$exp/compounds" "${systems[@]/#/"$exp/systems/"}" "$exp/recomposed"
}

lattices_of() {
  if [[ " ${kaldi_conditions[*]} " == *" $1 "* ]]; then
    echo "$exp/recomposed"
  else
    decoded_lattices_of "$1"
  fi
}

score_with_compounds() {
  score "$@" --tables "$exp/compounds" --tables "$exp/recomposed"
}

define_stage 0 "prepare, and train the compound model" prepare_with_compounds
define_stage 1 "train the recogniser, and decode" decode_systems
define_stage 2 align align_with_recogniser
define_stage 9 "recompose compounds" recompose_compounds
define_stage 11 "score and report" score_with_compounds
