# shellcheck shell=bash disable=SC2154
# Part of bin/millrace: does once, for each set of libraries and each JVM, what every start would otherwise repeat.

# Copies a jar without its signature, which is slow to check and keeps its classes out of the archive, and with this
# machine's native library beside it, ready to load.
repack() {
  local jar=$1 work=$scratch/repack
  shift
  mkdir "$work"
  (cd "$work" && "${tools}jar" -x -f "$jar" org META-INF/services "$@")
  find "$work" -maxdepth 1 -name 'lib*' -exec mv {} "$cache" \;
  "${tools}jar" -c -0 -f "$cache/${jar##*/}" -C "$work" .
  rm -rf "$work"
}

# Prints where a library is to be loaded from. On other platforms, native code unpacks itself at each start.
place() {
  case $(uname -sm)/${1##*/} in
    */bc*-jdk18on-*) repack "$1" ;;
    "Linux x86_64/duckdb_jdbc-"*) repack "$1" libduckdb_java.so_linux_amd64 ;;
    "Linux aarch64/duckdb_jdbc-"*) repack "$1" libduckdb_java.so_linux_arm64 ;;
    "Linux x86_64/rocksdbjni-"*) repack "$1" librocksdbjni-linux64{,-musl}.so ;;
    "Linux aarch64/rocksdbjni-"*) repack "$1" librocksdbjni-linux-aarch64{,-musl}.so ;;
    *) echo "$1" && return ;;
  esac
  echo "$cache/${1##*/}"
}

# The demo shows which classes a run loads. Only the libraries' are archived, so an edit does not outdate the archive.
archive_classes() {
  local limit=()
  if command -v timeout >/dev/null; then limit=(timeout -k 5 60); fi
  ${limit[@]+"${limit[@]}"} "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "-Djava.io.tmpdir=$scratch" "-Djava.library.path=$cache" \
    "-XX:DumpLoadedClassList=$scratch/loaded" -cp "$1:$out/millrace.jar" io.millrace.installer.Main demo || true
  grep -v io/millrace "$scratch/loaded" >"$scratch/classes" &&
    "$java" -Xshare:dump "-XX:SharedClassListFile=$scratch/classes" "-XX:SharedArchiveFile=$cache/classes.jsa" -cp "$1"
}

prepare_libraries() {
  local jar jars classpath=
  echo "Preparing Millrace's libraries, once..." >&2
  rm -rf "$out"/libraries-*
  mkdir -p "$cache"
  IFS=: read -r -a jars <<<"$(<"$libraries")"
  for jar in "${jars[@]}"; do
    [[ -f $jar ]] || fail "Cannot find $jar." "Run \`mvn clean\` in $root, and try again."
    classpath+=${classpath:+:}$(set -e && place "$jar")
  done
  archive_classes "$classpath" >"$cache/archive.log" 2>&1 </dev/null || rm -f "$cache/classes.jsa"
  echo "$classpath" >"$cache/classpath.next"
  mv "$cache/classpath.next" "$cache/classpath"
}
