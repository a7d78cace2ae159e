#!/usr/bin/env bash
# The GitHub Action's step. ARGS holds one argument on each line, and WHEEL may
# be a wheel's path or URL.
set -euo pipefail

mapfile -t args < <(tr -d '\r' <<<"${ARGS:-}" | sed '/^$/d')
if [[ ${WHEEL:-} ]]; then
  exec "$(dirname "$0")/wheel/run.sh" "$WHEEL" --format=github "${args[@]}"
fi
# A package that an earlier step installed saves the build.
if command -v warplint >/dev/null; then
  exec warplint --format=github "${args[@]}"
fi
exec "$(dirname "$0")/dev" run --format=github "${args[@]}"
