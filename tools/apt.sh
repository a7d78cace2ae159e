# shellcheck shell=bash
# Installs Debian's or Ubuntu's packages, for the scripts that source this.

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 2
}

# Whether apt can be used without asking for a password.
has_root() {
  command -v apt-get >/dev/null && { ((EUID == 0)) || sudo -n true 2>/dev/null; }
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

update_packages() {
  [[ ${packages_updated:-} ]] || { as_root apt-get update -qq && packages_updated=1; }
}

install_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "$(basename "$0"): installing ${missing[*]}"
  update_packages || fail "cannot run apt-get as root; install ${missing[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "cannot install ${missing[*]}"
}

# A stock image has no Python, and no C++ headers for warplint to parse with.
install_basics() {
  local wanted=()
  python3 -c 'import ensurepip' 2>/dev/null || wanted+=(python3-venv ca-certificates)
  command -v g++ >/dev/null || wanted+=(g++)
  ((!${#wanted[@]})) || ! has_root || install_packages "${wanted[@]}"
}
