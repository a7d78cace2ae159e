#!/usr/bin/env bash
# Runs warplint from a wheel, which is installed with CUDA's headers on first use.
set -euo pipefail
# shellcheck source=tools/apt.sh
source "$(dirname "${BASH_SOURCE[0]}")/../apt.sh"

wheel=${1:-}
shift || true
case $wheel in
*://*.whl*)
  requirement="warplint[cuda] @ $wheel"
  digest=$(sha256sum <<<"$wheel")
  ;;
*.whl)
  [[ -f $wheel ]] || fail "there is no wheel '$wheel'"
  requirement="$(realpath -- "$wheel")[cuda]"
  digest=$(sha256sum <"$wheel")
  ;;
*) fail "the first argument must be the path or URL of warplint's wheel, not '$wheel'" ;;
esac

folder=${XDG_CACHE_HOME:-$HOME/.cache}/warplint-wheels/${digest:0:16}
mkdir -p "$folder"
# Only warplint's own results go to stdout.
{
  flock 9
  install_basics
  if [[ ! -f $folder/installed ]]; then
    python3 -m venv "$folder" || fail "this needs Python with venv; install python3-venv"
    "$folder/bin/pip" install -q --disable-pip-version-check "$requirement" ||
      fail "cannot install '$wheel'"
    touch "$folder/installed"
  fi
} >&2 9>"$folder/lock"
exec "$folder/bin/warplint" "$@"
