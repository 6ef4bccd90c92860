#!/bin/busybox sh
# The first and only process of the arm64 machine. For each NAME it leaves NAME.folded and NAME.log,
# which arm64_kernel.test.ts judges.
# shellcheck shell=sh
/bin/busybox --install -s /bin
export PATH=/bin HOME=/tmp
mount -t proc none /proc
mount -t sysfs none /sys
mount -t devtmpfs none /dev
for module in virtio virtio_ring virtio_mmio virtio_blk; do
  [ -d "/sys/module/$module" ] || insmod "/modules/$module".ko*
done
mkdir /results
cp /proc/cpuinfo /results/
cd /work || exit

# logged NAME COMMAND...
logged() {
  log=/results/$1.log
  shift
  echo "$*"
  timeout 300 "$@" >>"$log" 2>&1 || echo "failed with status $?: $*" >>"$log"
}

# with_perf NAME ARG...
with_perf() {
  name=$1
  shift
  logged "$name" perf record --quiet --no-buildid-cache -e cpu-clock -o "/results/$name.data" "$@"
  logged "$name" flamekit "/results/$name.data" -o "/results/$name.folded"
}

# with_flamekit NAME ARG...
with_flamekit() {
  name=$1
  shift
  logged "$name" flamekit record -o "/results/$name.folded" "$@"
}

set -- outer inlining threads forking plugin signalled
with_perf perf-dwarf -F 199 --call-graph dwarf ./paths "$@"
with_perf perf-fp -F 199 -g ./paths-fp "$@"
with_flamekit events-dwarf -F 199 --using perf -- ./paths "$@"
with_flamekit events-fp -F 199 --using perf --stacks fp -- ./paths-fp "$@"
with_flamekit ptrace -F 99 --using ptrace -- ./paths "$@"
with_flamekit events-vdso -F 199 --using perf -- ./paths clock_reader
with_flamekit events-waits --using perf --off-cpu -- ./paths nap
with_flamekit ptrace-waits --using ptrace --off-cpu -- ./paths nap

with_flamekit heap-churn --heap=exact --metric allocated -- ./churn
with_flamekit heap-sampled --heap --metric allocated -- ./churn
with_flamekit heap-family --heap=exact --metric allocated -- ./allocations family
with_flamekit heap-operators --heap=exact --metric allocated -- ./allocations operators
with_flamekit heap-stacks --heap=exact --metric live -- ./allocations stacks

with_perf signed_returns -F 25 --all-user --call-graph dwarf,128 --synth=no --no-bpf-event ./signed_returns
cp signed_returns /results/

tar -C /results -cf /dev/vda .
sync
poweroff -f
