#!/usr/bin/env bash
# Tests a wheel as a user gets it. It is meant for a machine with no LLVM or toolkit.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/apt.sh
source "$here/../apt.sh"

(($# == 1)) || fail "name one wheel"
wheel=$(realpath -- "$1")
(($(stat -c %s "$wheel") < 100000000)) || fail "the wheel is over 100 MB"
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT
cd "$XDG_CACHE_HOME"
mkdir project
cat >project/sum.cu <<'END'
#include <cub/cub.cuh>
#include <cuda_fp16.h>
__global__ void sum(const __half *rows, float *out, int n) {
  __shared__ cub::BlockReduce<float, 256>::TempStorage room;
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0;
  for (int i = 0; i < n; ++i) total += __half2float(rows[i * n + row]);
  int bins[32] = {};
  for (int i = 0; i < n; ++i) ++bins[int(rows[i * n + row]) & 31];
  out[row] = cub::BlockReduce<float, 256>(room).Sum(total) + bins[n & 31];
}
END

finds() {
  local said
  said=$("$@" 2>&1) || fail "'$*' failed: $said"
  [[ $said == *sum.cu:8:7:*cuda-local-array* && $said != *error* ]] ||
    fail "'$*' said: $said"
}
finds "$here/run.sh" "$wheel" --exit-zero project
prefix=$(echo "$XDG_CACHE_HOME"/warplint-wheels/*)
finds "$prefix/bin/warplint-clang-tidy" project/sum.cu --
"$prefix/bin/warplint-clangd" --check=project/sum.cu --check-locations=0 --log=error ||
  fail "warplint-clangd found errors"
for file in lib/libwarplint-inject.so share/warplint/try/pages.cu \
  include/warplint/keep.cuh share/warplint/harness/runtime_validation/Main.cpp; do
  [[ -f $prefix/$file ]] || fail "the wheel lacks $file"
done
for notice in 'Apache License' 'Henry Spencer' 'Unicode, Inc'; do
  grep -qr "$notice" "$prefix"/lib/*/site-packages/warplint-*/licenses/llvm ||
    fail "the wheel lacks LLVM's notice with '$notice'"
done
! grep -rlF "$(realpath "$here/../..")/" "$prefix"/{bin,lib}/*warplint* "$prefix"/{share,lib/cmake} ||
  fail "those files hold a path of the build"
echo "the wheel works"
