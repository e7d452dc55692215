# shellcheck shell=bash
# The JVM agent. ASM's class files name annotation members that Java 8 lacks, hence -classfile.
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
javac --release 8 -Xlint:all,-classfile,-options -Werror -cp "$(cat "$AGENTFL_TOOLS/tracer/asm/classpath")" -d "$classes" \
  localizer/internal/trace/agent/*.java
