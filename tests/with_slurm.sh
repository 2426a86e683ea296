#!/usr/bin/env bash
# Run a command with a single-node Slurm of its own, in a private network namespace. Needs root.
# Exits with 77 if there can be no such namespace.
set -euo pipefail
if [[ -z ${SLURM_CONF_SCRATCH:-} ]]; then
  unshare --net true || exit 77
  SLURM_CONF_SCRATCH=$(mktemp -d) exec unshare --net "$0" "$@"
fi
state=$SLURM_CONF_SCRATCH
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$state"' EXIT
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm's address lookup wants one besides 127.0.0.1

chmod 755 "$state"
(umask 077 && head -c 1024 /dev/urandom >"$state/munge.key")
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" 2>"$state/munge.log" &
daemons+=($!)

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=all Nodes=node Default=YES
EOF
until [[ -S $state/munge.socket ]]; do sleep 0.1; done
slurmctld -D 2>"$state/slurmctld.log" &
daemons+=($!)
slurmd -D -N node 2>"$state/slurmd.log" &
daemons+=($!)
for _ in {1..100}; do
  [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]] && break
  sleep 0.3
done
[[ $(sinfo --noheader --format %t) == idle ]] || { tail "$state"/*.log >&2 && exit 1; }
"$@"
