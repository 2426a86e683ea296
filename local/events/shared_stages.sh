# shellcheck shell=bash disable=SC2154
# What the event recipes' stages have in common. They keep stages 0 to 2, and define 7 and 11.

# The data folder with a borrowed recipe's clips.
clips_of() { echo "$egs/$1/data"; }

# Other recipes borrow the features and the subsets. Detectors need only the clips.
make_features_and_clips() {
  local other options=()
  make_features
  for other in "${borrowed[@]}"; do
    options+=(--borrow "$other=$(clips_of "$other")")
  done
  quick local/events/make_clips.sh "${options[@]}" "$data/prepared" "$data/aligned" "$data/clips"
}

define_stage 3 "features and clips" make_features_and_clips
for number in 4 5 6 8 9 10; do
  define_stage "$number" "${titles[number]}" nothing_to_do
done
