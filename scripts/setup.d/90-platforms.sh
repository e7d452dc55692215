# shellcheck shell=bash
# For the slow tests: what builds a release, and Wine with a JDK and Maven for Windows.
[[ -n ${AGENTFL_SLOW_TESTS:-} ]] || exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install_zig
fetch_asm_sources "$scratch"
command -v wine >/dev/null || apt_tools wine wine64
conda_tool windows-jdk --platform win-64 --no-deps openjdk=17.0.18

wine=$AGENTFL_TOOLS/wine
recipe() { cat scripts/setup.d/{90-platforms.sh,wine-gaps.c} examples/shop/pom.xml; }
recipe | cmp -s - "$wine/.installed" && exit 0
echo "Setting up Wine"
rm -rf "$wine"
mkdir -p "$wine"
# Without the overrides, Wine would offer to download Mono and Gecko.
WINEPREFIX=$wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= wine wineboot --init >/dev/null 2>&1

random=$wine/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -e $random ]]; then # Later versions of Wine have it.
  "$AGENTFL_TOOLS/zig/bin/zig" cc -target x86_64-windows-gnu -shared -O2 -Wl,--image-base,0x180000000 \
    -o "$scratch/gaps.dll" scripts/setup.d/wine-gaps.c -ladvapi32
  cp "$scratch/gaps.dll" "$random"
fi

maven=3.9.11
mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
  -Dartifact="org.apache.maven:apache-maven:$maven:tar.gz:bin" -DoutputDirectory="$scratch"
mkdir "$wine/drive_c/Program Files/Maven"
tar -xzf "$scratch/apache-maven-$maven-bin.tar.gz" -C "$wine/drive_c/Program Files/Maven" --strip-components 1
# This Maven needs other libraries for the same plugins.
cp -R examples/shop "$scratch"
"$wine/drive_c/Program Files/Maven/bin/mvn" --batch-mode --quiet --file "$scratch/shop/pom.xml" test -Dtest=ItemTest
ln -s "$AGENTFL_TOOLS/windows-jdk/Library/lib/jvm" "$wine/drive_c/Program Files/Java"
recipe >"$wine/.installed"
