#!/usr/bin/env bash
# The GitHub Action's step. ARGS holds one argument on each line.
set -euo pipefail

mapfile -t args < <(tr -d '\r' <<<"${ARGS:-}" | sed '/^$/d')
# A package that an earlier step installed saves the build.
if command -v warplint >/dev/null; then
  exec warplint --format=github "${args[@]}"
fi
exec "$(dirname "$0")/dev" run --format=github "${args[@]}"
