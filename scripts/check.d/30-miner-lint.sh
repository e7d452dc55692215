# shellcheck shell=bash
# The build has -Xlint:all -Werror, and is kept only for sources that passed.
bench/miner/run build
