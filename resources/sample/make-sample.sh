#!/usr/bin/env bash
# Traces heat-mpi.c on a simulated cluster into sample.paje. Needs Debian's libsimgrid-dev.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

cd "$scratch"
cp "$here/platform.xml" .
printf 'node-%d:4\n' 0 1 2 3 >hosts
smpicc -O2 -Wall -Wextra -o heat "$here/heat-mpi.c"
smpirun -np 16 -platform platform.xml -hostfile hosts \
  -trace -trace-grouped -trace-file sample.paje \
  --cfg=tracing/smpi/computing:yes --cfg=tracing/smpi/display-sizes:yes \
  --cfg=tracing/platform/topology:no \
  --cfg=smpi/simulate-computation:no --cfg=network/model:CM02 --log=root.thres:warning ./heat

# Leaves out the command line and the network's empty rows, and replaces SimGrid's pure cyan, red
# and magenta with calmer colours. Every state and message stays as it was traced.
awk '
  BEGIN {
    color["computing"] = "0.36 0.58 0.78"
    color["PMPI_Recv"] = "0.96 0.68 0.33"
    color["PMPI_Send"] = "0.80 0.33 0.16"
    color["PMPI_Bcast"] = "0.67 0.33 0.56"
    color["PMPI_Allreduce"] = "0.86 0.39 0.43"
    color["PMPI_Init"] = color["PMPI_Finalize"] = "0.60 0.52 0.45"
  }
  /^#\[/ { next }
  $1 == 0 && $4 == "LINK" { link_type = $2; next }
  ($1 == 6 && $4 == link_type) || ($1 == 7 && $3 == link_type) { next }
  $1 == 5 && $4 in color { sub(/".*"/, "\"" color[$4] "\"") }
  { print }
' sample.paje >"$here/sample.paje"
