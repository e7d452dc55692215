# shellcheck shell=bash
PATH=$AGENTFL_TOOLS/code-server/bin:$PATH
cd editors/vscode || exit
if grep -n '"resolved"' package-lock.json; then
  echo "package-lock.json must name no registry: see .npmrc" >&2
  exit 1
fi
npm run --silent lint
npm test --silent
npm run --silent package
npm run --silent test:e2e
