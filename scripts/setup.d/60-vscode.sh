# shellcheck shell=bash
# A VS Code workbench, a browser to show it in, and the extension's packages.
conda_tool code-server code-server=4.114.0

if ! command -v chromium >/dev/null && ! command -v chromium-browser >/dev/null; then
  if ! command -v apt-get >/dev/null; then
    echo "The VS Code test needs Chromium: put chromium on PATH" >&2
    exit 1
  fi
  echo "Installing chromium"
  as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi

# code-server brings its own Node.js.
PATH=$AGENTFL_TOOLS/code-server/bin:$PATH
cd editors/vscode || exit
if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --loglevel error
  cp package-lock.json node_modules/.installed
fi
