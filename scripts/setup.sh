# shellcheck shell=bash
# Shared by the scripts in this folder: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Prints "PACKAGE PROBE" for each line of packages.txt in one of the given groups.
list_packages() {
  local group package probe
  while read -r group package probe; do
    if [[ -n $group && " $* " == *" $group "* ]]; then
      echo "$package $probe"
    fi
  done <"$root/scripts/packages.txt"
}

probe_succeeds() {
  local name=${1#*:}
  case $1 in
    program:*) command -v "$name" ;;
    library:*) pkg-config --exists "$name" ;;
    python:*) /usr/bin/python3 -c "import $name" ;;
  esac >/dev/null 2>&1
}

name_missing_packages() {
  local package probe missing=()
  while read -r package probe; do
    probe_succeeds "$probe" || missing+=("  ${probe/:/ } (in Debian: $package)")
  done < <(list_packages "$@")
  if ((${#missing[@]} > 0)); then
    printf '%s\n' "Install these first:" "${missing[@]}" >&2
    return 1
  fi
}

install_debian_packages() {
  local package installed missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n')
  while read -r package _; do
    grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
  done < <(list_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Run this as root first: apt-get install ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# require_packages GROUP...
require_packages() {
  if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
    install_debian_packages "$@"
  else
    name_missing_packages "$@"
  fi
}

# configure FOLDER [MESON_OPTION...]; the options apply when the folder is first set up.
configure() {
  [[ -f $1/build.ninja ]] || meson setup "${@:2}" "$1" "$root"
}

# build FOLDER [MESON_OPTION...]
build() {
  configure "$@" && ninja -C "$1"
}

# Builds the trace generator alone, where scripts/test does, and exports its path.
build_generator() {
  local folder=$root/build-test target=tests/generator/loomview-generate
  configure "$folder" -Dwerror=true
  ninja -C "$folder" "$target"
  export LOOMVIEW_GENERATE=$folder/$target
}
