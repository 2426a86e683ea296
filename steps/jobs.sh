# shellcheck shell=bash disable=SC2154,SC2034
# How stages call steps. pipeline.sh sets the variables, and sources this.

started=()

# Run a step beside others, as one job. `finish` waits for them all.
spawn() {
  while (($(jobs -rp | wc -l) >= nj)); do
    sleep 0.05
  done
  start "$@"
}

# Run a step, on all the jobs that it can use.
step() {
  start "$1" --nj "$nj" "${@:2}"
  finish
}

# Run a step of a moment's work here, without the job runner.
quick() {
  "$PROSODY_ROOT/$1" "${configs[@]}" --run "$mode" "${@:2}"
}

start() {
  "$PROSODY_ROOT/$1" "${configs[@]}" --run "$mode" --cmd "$cmd" --log "$log" "${@:2}" &
  started+=($!)
}

# A failure does not stop the steps that were started beside it.
finish() {
  local process status=0
  for process in "${started[@]}"; do
    wait "$process" || status=1
  done
  started=()
  ((status == 0)) || exit 1
}

# A signal is passed on to the steps, and obeyed once they have ended.
stop() {
  trap '' INT TERM HUP
  # shellcheck disable=SC2046
  kill -TERM $(jobs -p) 2>/dev/null || true
  wait
  exit "$1"
}
trap 'stop 130' INT
trap 'stop 143' TERM HUP

# Set an array to the answers to one of prosody/recipe/questions.py.
ask() {
  local answers
  answers=$("$PROSODY_ROOT/.venv/bin/python" -P -m prosody.recipe.questions "${configs[@]}" "$data" "${@:2}")
  mapfile -t "$1" < <(printf %s "$answers")
}

# Give a stage its title and its function. A recipe's own stages call this again to replace one.
define_stage() {
  titles[$1]=$2
  functions[$1]=$3
}

nothing_to_do() {
  echo "  nothing to do for this corpus" >&2
}
