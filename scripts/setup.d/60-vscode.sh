# shellcheck shell=bash
# A VS Code workbench, a browser to show it in, and the extension's packages.
conda_tool code-server code-server=4.114.0

if ! command -v chromium >/dev/null && ! command -v chromium-browser >/dev/null; then
  apt_tools chromium fonts-dejavu-core
fi

# code-server brings its own Node.js.
PATH=$AGENTFL_TOOLS/code-server/bin:$PATH
cd editors/vscode || exit
if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --loglevel error
  cp package-lock.json node_modules/.installed
fi
