# shellcheck shell=bash
# Sourced by the scripts beside it: finds the JDK, Maven and Python, builds what is stale, and starts a JVM.

root=$(cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
readonly root jdk_version=25 venv=$root/.venv

# The package has its jars, and no sources.
is_package() {
  [[ ! -f $root/pom.xml ]]
}

die() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Exports JAVA_HOME. The java on the PATH is often older than one that is installed beside it.
find_jdk() {
  local home found tool=javac
  is_package && tool=java
  found=$(command -v "$tool") && found=$(readlink -f -- "$found")
  for home in "${JAVA_HOME:-}" "${found%/bin/"$tool"}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if [[ -x $home/bin/$tool ]] && grep -qs "^JAVA_VERSION=\"${jdk_version}[.\"]" "$home/release"; then
      export JAVA_HOME=$home
      return
    fi
  done
  die "Sheaf needs JDK $jdk_version, and none was found." \
    "Install one (https://adoptium.net), or set JAVA_HOME to its folder."
}

# maven ARGUMENT...: runs Maven on the project, with that JDK.
maven() {
  command -v mvn >/dev/null ||
    die "Sheaf is built with Maven, and mvn is not on the PATH." \
      "Install it with your package manager, or from https://maven.apache.org."
  (cd "$root" && mvn --batch-mode --no-transfer-progress "$@" </dev/null)
}

# Makes the virtual environment, unless it already has the pinned packages.
install_python_packages() {
  local lists=("$root/client-examples/python/requirements.txt" "$root/perf/requirements.txt")
  cat "${lists[@]}" | cmp -s - "$venv/requirements.txt" && return
  python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' ||
    die "The tests and ClickHouse need Python 3.11 or later, with its venv module, as python3."
  echo "Installing Python packages into $venv..." >&2
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    "${lists[@]/#/--requirement=}" >&2
  cat "${lists[@]}" >"$venv/requirements.txt"
}

# is_built MODULE: whether its class path is of this checkout, and newer than all that went into it.
is_built() {
  local list=$root/$1/target/classpath entry entries sources=("$root/pom.xml")
  [[ -f $list ]] || return 1
  IFS=: read -r -a entries <"$list" || true
  for entry in "$root/$1/target/$1.jar" "${entries[@]}"; do
    [[ -f $entry ]] || return 1
    if [[ $entry == */target/*.jar ]]; then
      [[ $entry == "$root"/* ]] || return 1
      sources+=("${entry%/target/*}/pom.xml" "${entry%/target/*}/src/main")
    fi
  done
  [[ -z $(find "${sources[@]}" -newer "$list" -print -quit) ]]
}

# build MODULE: builds it and what it needs, unless that is done. Maven is heard only if it fails.
build() {
  local output
  is_package || is_built "$1" && return
  {
    # Commands that start together must not build at once. macOS has no flock.
    if command -v flock >/dev/null; then flock 9; fi
    is_built "$1" && return
    echo "Building Sheaf; this takes a minute or two the first time..." >&2
    output=$(maven --quiet --projects "$1" --also-make -Dmaven.test.skip=true \
      -Ddist.phase=none package 2>&1) ||
      die "$output"
    touch "$root/$1/target/classpath"
  } 9<"$root/pom.xml"
}

# The JVM has no flag that silences its notice about the Vector API.
drop_incubator_notice() {
  local line
  trap '' INT TERM HUP
  while IFS= read -r line || [[ -n $line ]]; do
    [[ $line == 'WARNING: Using incubator modules:'* ]] && exec cat
    printf '%s\n' "$line"
  done
}

# launch MODULE [JVM_FLAG...] CLASS [ARGUMENT...]: builds the module, and becomes a JVM that runs it.
launch() {
  local module=$1 classpath=$root/lib/\*
  shift
  find_jdk
  build "$module"
  is_package || classpath=$root/$module/target/$module.jar:$(<"$root/$module/target/classpath")
  # Without a locale the JVM reads arguments and file names as ASCII, and loses the rest.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  # Huge pages for off-heap memory, where the kernel gives them on request. glibc asks for them only
  # in its first arena and for blocks that it maps alone, which also go back at once when freed.
  local tunables=glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1:glibc.malloc.mmap_threshold=4194304
  export GLIBC_TUNABLES=$tunables${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}
  exec "$JAVA_HOME/bin/java" "@$root/bin/jvm.options" -Dsheaf.root="$root" \
    -cp "$classpath" "$@" 2> >(drop_incubator_notice >&2)
}

# launch_from_tests MAVEN_PROFILE [JVM_FLAG...] CLASS [ARGUMENT...]: likewise, with the server's tests.
launch_from_tests() {
  local output target=$root/flight-server/target
  find_jdk
  output=$(maven --quiet ${1:+--activate-profiles "$1"} --projects flight-server --also-make \
    test-compile dependency:build-classpath -Dmdep.outputFile=target/test-classpath 2>&1) ||
    die "$output"
  shift
  exec "$JAVA_HOME/bin/java" "@$root/bin/jvm.options" -Dsheaf.root="$root" \
    -Djava.util.logging.config.file="$target/classes/dev/sheaf/server/cli/logging.properties" \
    -cp "$target/test-classes:$target/classes:$(<"$target/test-classpath")" \
    "$@" 2> >(drop_incubator_notice >&2)
}
