# shellcheck shell=bash
# Builds a release, and uses it here and under Wine. Each platform takes two minutes to compile.
[[ -n ${AGENTFL_SLOW_TESTS:-} ]] || exit 0
release=$(mktemp -d)
trap 'rm -rf "$release"' EXIT
scripts/release --out "$release" 0.0.0 linux-x64 win32-x64
AGENTFL_TEST_RELEASE=$release go test -race -count=1 ./e2e/release
AGENTFL_TEST_RELEASE=Z:$release GOOS=windows go test -count=1 -timeout 20m -exec "$repo/scripts/wine" \
  ./e2e/release ./internal/cache ./localizer/internal/{build,watch}
