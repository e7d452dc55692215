# shellcheck shell=bash
# Sourced by the other scripts: where the test tools live, and how to get one.

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export AGENTFL_TOOLS=${AGENTFL_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/agentfl-tools}
export PATH=$AGENTFL_TOOLS/lint/bin:$PATH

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
