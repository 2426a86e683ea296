#!/usr/bin/env bash
# The stages of every recipe. Their logic is in prosody/recipe/.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

usage() {
  cat <<EOF
Usage: ./run.sh [--corpus NAME] [--stage N] [--stop-stage M] [--nj N] [--cmd CMD] [--config FILE] [--corpus-dir PATH]

  --corpus      $(cd "$root/egs" && echo ./*/ | tr -d ./), or a new name with --config
  --stage, --stop-stage
                0 prepare     3 features          6 MaxEnt and boosting   9 recompose compounds
                1 decode      4 language models   7 neural               10 apply to 1-best and lattices
                2 align       5 trees             8 combine              11 score and report
  --nj          parallel jobs (default: the cores, up to 4)
  --cmd         run.py (default), "slurm.py --mem 4G", or Kaldi's run.pl, queue.pl or slurm.pl
  --config      YAML settings on top of egs/NAME/conf/default.yaml
  --corpus-dir  the corpus or its archive (default: under \$CORPORA)

Example: ./run.sh --corpus icsi --stage 4 --nj 2
EOF
}

cores=$(getconf _NPROCESSORS_ONLN)
corpus=demo stage=0 stop_stage=11 nj=$((cores < 4 ? cores : 4)) cmd=run.py config='' corpus_dir=''
options=(corpus stage stop_stage nj cmd config corpus_dir)
# shellcheck source=steps/parse_options.sh
source "$root/steps/parse_options.sh"

fail() {
  echo "error: $*" >&2
  exit 2
}
[[ $stage =~ ^-?(0|[1-9][0-9]*)$ && $stop_stage =~ ^-?(0|[1-9][0-9]*)$ ]] || fail "--stage and --stop-stage take numbers"
[[ $nj =~ ^[1-9][0-9]*$ ]] || fail "--nj takes a number above 0"
[[ $corpus =~ ^[[:alnum:]_][[:alnum:]_-]*$ ]] || fail "--corpus takes a name of letters, digits, _ and -"
dir=$root/egs/$corpus
[[ -d $dir || -n $config ]] || fail "there is no recipe egs/$corpus; pass --config to start a new one"
[[ -z $config || -f $config || ! -f $dir/$config ]] || config=$dir/$config

"$root/steps/setup.sh"
# shellcheck source=path.sh
source "$root/path.sh"
read -r -a runner <<<"$cmd"
command -v "${runner[0]:-}" >/dev/null || fail "--cmd: cannot find ${runner[0]:-a command}"

# One thread a job: jobs then do not fight over cores, and results do not depend on --nj.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1} HF_HUB_DISABLE_PROGRESS_BARS=1
recipe=("$root/.venv/bin/python" -P -m prosody.recipe ${config:+--config "$config"} ${corpus_dir:+--corpus-dir "$corpus_dir"} "$dir")
[[ ${recipe[*]} != *JOB* ]] || fail "job runners replace JOB in their arguments, so no path may contain it"

# Run a command so that a signal to this script reaches it, and is obeyed only once it has ended.
guarded() {
  local child status=0 stopped=''
  trap 'stopped=130; kill -TERM "${child:-}" 2>/dev/null || true' INT
  trap 'stopped=143; kill -TERM "${child:-}" 2>/dev/null || true' TERM HUP
  "$@" &
  child=$!
  [[ -z $stopped ]] || kill -TERM "$child"
  wait "$child" || status=$?
  while [[ -n $stopped ]] && kill -0 "$child" 2>/dev/null; do
    wait "$child" || true
  done
  trap - INT TERM HUP
  [[ -z $stopped ]] || exit "$stopped"
  return "$status"
}

# Run one step's jobs, if any of its results is missing or out of date.
step() {
  local plan stale all
  plan=$("${recipe[@]}" plan "$1")
  read -r stale all <<<"$plan"
  planned=$((planned + all)) made=$((made + stale))
  if ((stale > 0)); then
    guarded "${runner[@]}" "JOB=1:$((stale < nj ? stale : nj))" "$dir/exp/log/$1.JOB.log" "${recipe[@]}" run "$1"
  fi
}

stage() {
  local number=$1 title=$2 planned=0 made=0 name
  ((stage <= number && number <= stop_stage)) || return 0
  echo "$(date '+%F %T') $corpus: stage $number, $title" >&2
  for name in "${@:3}"; do
    step "$name"
  done
  if ((planned == 0)); then
    echo "  nothing to do for this corpus" >&2
  elif ((made == 0)); then
    echo "  up to date" >&2
  fi
}

if ((stage <= 0)); then
  borrowed=$("${recipe[@]}" borrowed)
  for other in $borrowed; do
    guarded "$root/steps/pipeline.sh" --corpus "$other" --stop-stage 3 --nj "$nj" --cmd "$cmd"
  done
fi
stage 0 prepare prepare
stage 1 decode decode k2 gmm components
stage 2 align align
stage 3 features features
stage 4 "language models" lm
stage 5 trees trees
stage 6 "MaxEnt and boosting" classifiers
stage 7 neural neural
stage 8 combine combine final
stage 9 "recompose compounds" recompose
stage 10 "apply to 1-best and lattices" apply study
stage 11 "score and report" score
if ((stage <= 11 && 11 <= stop_stage)); then
  echo
  cat "$dir/exp/results/summary.txt"
fi
