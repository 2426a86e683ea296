# shellcheck shell=bash disable=SC2154
# The stages of every recipe, as calls of the steps. $data and $exp are the recipe's folders.

# The main split, and then each fold of a cross-validation, as a path below $data and $exp.
ask fold_numbers folds
splits=('' "${fold_numbers[@]/#//folds/}")
test_splits=("${fold_numbers[@]/#//folds/}")
((${#test_splits[@]})) || test_splits=('')
ask borrowed borrowed
further_models=()  # folders in $exp that a recipe's own stages make, to be scored too

prepare() {
  local other
  for other in "${borrowed[@]}"; do
    "$PROSODY_ROOT/steps/pipeline.sh" --corpus "$other" --stop-stage 3 --nj "$nj" --cmd "$cmd" &
    started+=($!)
    finish
  done
  step steps/prepare.sh ${corpus_dir:+"$corpus_dir"} "$data/prepared"
}

decode() {
  local recogniser condition conditions sources recipes texts
  ask conditions decoded_by pocketsphinx wav2vec2 whisper k2
  ((${#conditions[@]})) || { nothing_to_do && return; }
  for recogniser in wav2vec2 pocketsphinx whisper; do
    ask conditions decoded_by "$recogniser"
    for condition in "${conditions[@]}"; do
      step steps/decode.sh --recogniser "$recogniser" "$data/prepared" "$data/decoded/$condition"
    done
  done
  ask conditions decoded_by k2
  for condition in "${conditions[@]}"; do
    ask recipes k2_recipes
    ask sources decoded_by wav2vec2
    texts=("${recipes[@]/#/"$egs/"}")
    step steps/make_k2_graph.sh "$data/decoded/${sources[0]}" "${texts[@]/%//data/train}" "$data/k2_graph"
    step steps/decode_k2.sh "$data/k2_graph" "$data/decoded/${sources[0]}" "$data/decoded/$condition"
  done
}

# The arguments are further options of align.sh.
align_words() {
  local conditions
  ask conditions decoded
  step steps/align.sh "$@" "$data/prepared" "${conditions[@]/#/"$data/decoded/"}" "$data/aligned"
}

align() {
  local aligner
  ask aligner aligner
  if [[ ${aligner[0]} == letters ]]; then
    step steps/train_gmm.sh "$data/prepared" "$exp/gmm"
    align_words --gmm "$exp/gmm"
  else
    align_words
  fi
}

make_features() {
  local condition conditions split part other options
  ask conditions conditions_with_audio
  for condition in "${conditions[@]}"; do
    step steps/make_features.sh "$data/aligned/$condition/inputs.jsonl.gz" "$data/features/$condition"
  done
  for split in "${splits[@]}"; do
    for part in train dev test; do
      options=(--part "$part" ${split:+--fold "${split##*/}"})
      for other in "${borrowed[@]}"; do
        options+=(--borrow "$other=$egs/$other/data/$part")
      done
      quick steps/make_subset.sh "${options[@]}" \
        "$data/prepared/split.tsv" "$data/aligned" "$data/features" "$data$split/$part"
    done
    spawn steps/train_norms.sh "$data$split/train" "$data$split/norms"
  done
  finish
}

# Train a stage's models with a step, each after those that it uses.
train_models() {
  local script=$1 stage_number=$2 waves wave split name
  ask waves waves "$stage_number"
  for wave in "${waves[@]}"; do
    for split in "${splits[@]}"; do
      for name in $wave; do
        log=$log$split spawn "$script" --norms "$data$split/norms" "$data$split/train" "$data$split/dev" "$exp$split/$name"
      done
    done
    finish
  done
  ((${#waves[@]} || stage_number == 8)) || nothing_to_do
}

train_language_models() { train_models steps/train_lm.sh 4; }
train_trees() { train_models steps/train_trees.sh 5; }
train_classifiers() { train_models steps/train_classifier.sh 6; }
train_neural() { train_models steps/train_neural.sh 7; }

combine() {
  local split candidates
  train_models steps/combine.sh 8
  ask candidates candidates
  for split in "${splits[@]}"; do
    log=$log$split spawn steps/choose_final.sh "$data$split/dev" "${candidates[@]/#/"$exp$split/"}" "$exp$split/final"
  done
  finish
}

# Where a test set's results lie, for a split.
output_of() {
  echo "$exp/output/${1//\//_}${2:+.fold${2##*/}}"
}

# The folder with a condition's lattices, if its recogniser wrote any.
decoded_lattices_of() {
  [[ ! -d $data/decoded/$1/lattices && ! -f $data/decoded/$1/lat.gz ]] || echo "$data/decoded/$1"
}

# A recipe with other lattices defines this anew.
lattices_of() { decoded_lattices_of "$1"; }

has_lattices() {
  [[ -n $(lattices_of "$1") || " ${given_lattices[*]} " == *" $1 "* ]]
}

apply() {
  local set sets split models ready lattice_model given_lattices folder
  ask sets test_sets
  ask models segmenters
  models+=("${further_models[@]}")
  ask ready ready_model
  ask lattice_model lattice_model
  ask given_lattices given_lattices
  for set in "${sets[@]}"; do
    for split in "${test_splits[@]}"; do
      spawn steps/apply.sh --data-set "$set" \
        "$data$split/test" "$exp$split/final" "${models[@]/#/"$exp$split/"}" "${ready[@]}" "$(output_of "$set" "$split")"
      if has_lattices "$set"; then
        folder=$(lattices_of "$set")
        spawn steps/segment_lattices.sh --data-set "$set" \
          "$data$split/test" "$exp$split/${lattice_model[0]}" ${folder:+"$folder"} "$(output_of "$set" "$split").lattices"
      fi
    done
  done
  finish
}

# The arguments are further options of score.sh.
score() {
  local set sets split given_lattices name outputs=() options=("$@")
  ask sets test_sets
  ask given_lattices given_lattices
  for set in "${sets[@]}"; do
    for split in "${test_splits[@]}"; do
      outputs+=("$(output_of "$set" "$split")")
      ! has_lattices "$set" || outputs+=("$(output_of "$set" "$split").lattices")
    done
  done
  [[ ! -f $exp/gmm/results.md ]] || options=(--tables "$exp/gmm" "${options[@]}")
  for name in trees trees_selected; do
    [[ ! -d $exp/$name ]] || options+=(--trees "$exp/$name")
  done
  step steps/score.sh "${options[@]}" "${outputs[@]}" "$exp/results"
}

define_stage 0 prepare prepare
define_stage 1 decode decode
define_stage 2 align align
define_stage 3 features make_features
define_stage 4 "language models" train_language_models
define_stage 5 trees train_trees
define_stage 6 "MaxEnt and boosting" train_classifiers
define_stage 7 neural train_neural
define_stage 8 combine combine
define_stage 9 "recompose compounds" nothing_to_do
define_stage 10 "apply to 1-best and lattices" apply
define_stage 11 "score and report" score
