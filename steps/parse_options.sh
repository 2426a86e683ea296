# shellcheck shell=bash
# Source this to set the variable some_name from --some-name VALUE or --some-name=VALUE.
# The caller lists its variables in `options`, and defines `usage`.
while (($#)); do
  case $1 in
    -h | --help) usage && exit 0 ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
  esac
  option=${1#--}
  option=${option//-/_}
  # shellcheck disable=SC2154
  if [[ $1 != --* || $option == *" "* || " ${options[*]} " != *" $option "* ]]; then
    echo "error: unknown option $1; see --help" >&2
    exit 2
  elif (($# < 2)); then
    echo "error: $1 needs a value" >&2
    exit 2
  fi
  printf -v "$option" %s "$2"
  shift 2
done
