# shellcheck shell=bash
# What checks the workflows and the scripts, and what the CI recipe finds on GitHub's runners.
conda_tool workflows actionlint=1.7.12 shellcheck=0.11.0
command -v jq >/dev/null && command -v curl >/dev/null || apt_tools jq curl
