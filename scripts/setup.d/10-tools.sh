# shellcheck shell=bash
# Linters, editors, and the JDKs and Gradle that the build tests run on.
conda_tool lint golangci-lint=2.12.2 stylua=2.5.2 selene=0.29.0
conda_tool nvim-0.11 nvim=0.11.7
conda_tool nvim-0.12 nvim=0.12.2
conda_tool jdk-8 openjdk=8.0.472
conda_tool jdk-17 openjdk=17.0.18
conda_tool jdk-25 openjdk=25.0.2
conda_tool gradle-9 --no-deps gradle=9.3.1
