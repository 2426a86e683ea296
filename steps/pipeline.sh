#!/usr/bin/env bash
# Run a recipe's stages. steps/stages.sh lists their calls.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
egs=$root/egs

usage() {
  cat <<USAGE
Usage: ./run.sh [--corpus NAME] [--stage N] [--stop-stage M] [--nj N] [--cmd CMD] [--config FILE] [--corpus-dir PATH]

  --corpus      $(cd "$egs" && echo ./*/ | tr -d ./), or a new name with --config or --corpus-dir
  --stage       redo the stages from this one on; without it, a run makes what is missing or stale
  --stop-stage  0 prepare     3 features          6 MaxEnt and boosting   9 recompose compounds
                1 decode      4 language models   7 neural               10 apply to 1-best and lattices
                2 align       5 trees             8 combine              11 score and report
  --nj          parallel jobs (default: the cores, up to 4)
  --cmd         run.py (default), "slurm.py --mem 4G", or Kaldi's run.pl, queue.pl or slurm.pl
  --config      YAML settings on top of egs/NAME/conf/default.yaml
  --corpus-dir  the corpus or its archive (default: under \$CORPORA)

Example: ./run.sh --corpus icsi --stage 4 --nj 2
USAGE
}

cores=$(getconf _NPROCESSORS_ONLN)
corpus=demo stage='' stop_stage=11 nj=$((cores < 4 ? cores : 4)) cmd=run.py config='' corpus_dir=''
options=(corpus stage stop_stage nj cmd config corpus_dir)
# shellcheck source=steps/parse_options.sh
source "$root/steps/parse_options.sh"

fail() {
  echo "error: $*" >&2
  exit 2
}
mode=redo
[[ -n $stage ]] || mode=resume stage=0
[[ $stage =~ ^-?(0|[1-9][0-9]*)$ && $stop_stage =~ ^-?(0|[1-9][0-9]*)$ ]] || fail "--stage and --stop-stage take numbers"
[[ $nj =~ ^[1-9][0-9]*$ ]] || fail "--nj takes a number above 0"
[[ $corpus =~ ^[[:alnum:]_][[:alnum:]_-]*$ ]] || fail "--corpus takes a name of letters, digits, _ and -"
dir=$egs/$corpus
data=$dir/data exp=$dir/exp log=$dir/exp/log
[[ -d $dir || -n $config$corpus_dir ]] || fail "there is no recipe egs/$corpus; pass --config or --corpus-dir to start one"
[[ -z $config || -f $config || ! -f $dir/$config ]] || config=$dir/$config
configs=()
[[ ! -f $dir/conf/default.yaml ]] || configs+=(--config "$dir/conf/default.yaml")
[[ -z $config ]] || configs+=(--config "$config")

"$root/steps/setup.sh"
# shellcheck source=path.sh
source "$root/path.sh"
read -r -a runner <<<"$cmd"
command -v "${runner[0]:-}" >/dev/null || fail "--cmd: cannot find ${runner[0]:-a command}"

titles=() functions=() own_stages=()
# shellcheck source=steps/jobs.sh
source "$root/steps/jobs.sh"
# shellcheck source=steps/stages.sh
source "$root/steps/stages.sh"
ask own_stages own_stages
for file in "${own_stages[@]}"; do
  [[ $file == /* ]] || file=$root/$file
  # shellcheck source=/dev/null
  source "$file"
done

for number in "${!functions[@]}"; do
  if ((stage <= number && number <= stop_stage)); then
    echo "$(date '+%F %T') $corpus: stage $number, ${titles[number]}" >&2
    "${functions[number]}"
    finish
  fi
done
if ((stage <= 11 && 11 <= stop_stage)) && [[ -f $exp/results/summary.txt ]]; then
  echo
  cat "$exp/results/summary.txt"
  echo "Model: $exp/final"
fi
