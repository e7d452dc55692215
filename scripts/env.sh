# shellcheck shell=bash
# Sourced by the other scripts: where the test tools live, and how to get one.

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export AGENTFL_TOOLS=${AGENTFL_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/agentfl-tools}
export PATH=$AGENTFL_TOOLS/lint/bin:$PATH
# Its cache holds paths, and what one checkout left there fails the same code in another.
GOLANGCI_LINT_CACHE=$AGENTFL_TOOLS/lint-cache/$(cksum <<<"$repo" | cut -d' ' -f1)
export GOLANGCI_LINT_CACHE

# conda_tool NAME ARG... installs conda-forge packages into $AGENTFL_TOOLS/NAME, once.
conda_tool() {
  local prefix=$AGENTFL_TOOLS/$1
  shift
  [[ $(cat "$prefix/.installed" 2>/dev/null) == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install $*: see https://mamba.readthedocs.io" >&2
    return 1
  fi
  echo "Installing $*"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
  echo "$*" >"$prefix/.installed"
}

# apt_tools PACKAGE... installs Debian's packages.
apt_tools() {
  local as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "apt-get is needed to install $*: or put them on PATH yourself" >&2
    return 1
  fi
  echo "Installing $*"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

# What scripts/release needs. The setup gets these too, so that the test of a release runs offline.
install_zig() { conda_tool zig zig=0.15.2; }

# fetch_asm_sources DIR
fetch_asm_sources() {
  local asm
  asm=$(sed -n 's/.*ASMVersion *= "\(.*\)"/\1/p' "$repo/localizer/internal/trace/jar.go")
  mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
    "-Dartifact=org.ow2.asm:asm:$asm:jar:sources" "-DoutputDirectory=$1"
}
