# shellcheck shell=bash
# The two jars that the benchmark's miner compiles against.
bench/miner/run fetch
