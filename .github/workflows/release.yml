name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml
    with:
      version: ${{ github.ref_name }}

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Publish the files that were tested
        run: |
          sha256sum --check SHA256SUMS
          [[ $GITHUB_REF_NAME == *-* ]] && early=true || early=false
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$early" agentfl-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
