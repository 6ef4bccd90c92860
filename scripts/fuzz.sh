# Fuzzing with libFuzzer under ASan and UBSan. A corpus starts from the fixtures, and is kept in the
# build folder from run to run.

fuzz_dir=$build_dir/fuzz
fuzzer=$fuzz_dir/bin/flamekit_fuzz

fixture_files() {
  find "$root/tests/fixtures/$1" -type f ! -name '*.expected' ! -name '*.notes' ! -name '.*'
}

# seed_format FORMAT CORPUS: its own fixtures and, if flamekit writes it, those of richer formats.
seed_format() {
  local file
  while read -r file; do cp "$file" "$2/"; done < <(fixture_files "$1")
  for file in flame/version1.flame fxt/eio.fxt memtrace/two-domains.ctf perf-data/file.data; do
    "$fuzz_dir/bin/flamekit" --quiet "$root/tests/fixtures/$file" --to "$1" 2>/dev/null |
      gzip -dcf >"$2/from-${file%/*}" || rm "$2/from-${file%/*}"
  done
}

# seed_traces CORPUS: a trace's metadata and then one of its streams.
seed_traces() {
  local trace=$root/tests/fixtures/ctf own=$fuzz_dir/seed.ctf
  cat "$trace"/lttng-calls/ust/uid/0/64-bit/{metadata,c_0} >"$1/lttng"
  cat "$trace"/perf-all/{metadata,perf_stream_0} >"$1/perf"
  "$fuzz_dir/bin/flamekit" --quiet "$root/tests/fixtures/fxt/eio.fxt" -o "$own"
  cat "$own/metadata" "$(find "$own" -type f ! -name metadata | head -1)" >"$1/own"
}

# words NUMBER...: prints each in eight bytes, the lowest first.
words() {
  local word shift
  for word in "$@"; do
    for shift in {0..56..8}; do printf '%b' "\\x$(printf %x $((word >> shift & 255)))"; done
  done
}

# dotnet_method TIER CODE: a jitdump's record. CODE is in printf's escapes.
dotnet_method() {
  local name="void [Shop] Cart::Add()[$1]" size
  size=$(printf '%b' "$2" | wc -c)
  words $(((57 + ${#name} + size) << 32)) 0 0 0 0x1000 "$size" 1
  printf '%s\0%b' "$name" "$2"
}

# A method with a line and a frame pointer, one with a large frame, and two replacements of the first.
dotnet_dump() {
  printf 'DTiJ\1\0\0\0' && words $((62 << 32 | 40)) 0 0 0
  words $((56 << 32 | 2)) 0 0x1000 1 0x1004 7 && printf 'Cart.cs\0'
  dotnet_method QuickJitted '\x55\x48\x83\xec\x20\x48\x8d\x6c\x24\x20\x48\x83\xc4\x20\x5d\xc3'
  dotnet_method OptimizedTier1 \
    '\x41\x57\x50\x4c\x8d\x9c\x24\x00\xe0\xff\xff\xe8\x00\x00\x00\x00\x49\x8b\xe3\x41\x5f\xc3'
  dotnet_method OptimizedTier1OSR '\x48\x8b\x45\x00\x50\x48\x89\x5c\x24\x08\x48\x8b\xec\xeb\xfe'
  dotnet_method OptimizedTier1OSR '\x48\x8b\x45\x00\x50\x48\x8b\xec\x48\x83\xc4\x30\x5d\xc3'
}

# seed_binaries CORPUS: real ones of Go and OCaml would be too large, so those are in assembly.
seed_binaries() {
  local flags programs=$root/tests/fuzz/programs
  local link=(c++ -shared -fPIC -nostdlib '-Wl,-z,noseparate-code,-z,norelro')
  for flags in -gdwarf-4 -gdwarf-5 -gz; do
    "${link[@]}" -O1 -g "$flags" "$root/tests/programs/inlined.cpp" -o "$1/library$flags"
  done
  [[ $(uname -sm) == 'Linux x86_64' ]] || return 0
  "${link[@]}" "$programs/go_table.S" -o "$1/go"
  { head -c 18 "$1/go" && printf '\267' && tail -c +20 "$1/go"; } >"$1/go-called-arm64"
  "${link[@]}" -DPLUGIN "$programs/go_table.S" -o "$1/go-plugin"
  "${link[@]}" "$programs/ocaml_code.S" -o "$1/ocaml"
}

# seed_threads CORPUS: for each thread, no corruption and a few.
seed_threads() {
  local thread
  for thread in {0..11}; do
    words "$thread" >"$1/intact-$thread"
    words "$thread" 1 2 3 4 >"$1/changed-$thread"
  done
}

# seed TARGET CORPUS
seed() {
  local file
  case $1 in
    detection) while read -r file; do cp --backup=numbered "$file" "$2/"; done < <(fixture_files .) ;;
    ctf) seed_traces "$2" ;;
    names) grep -ho '"[^"]*"' "$root/tests/unit/names_test.cpp" | tr -d '"' | split -l 1 -a 4 - "$2/" ;;
    unwinder) head -c 256 "$root/tests/fixtures/perf-data/file.data" >"$2/any-bytes" ;;
    symbol-files)
      printf '1000 40 JS:*work a.js:3\n0x2000 0x10 Lb;::run\n' >"$2/perf-map"
      printf '0000000000001000 T _text\n0000000000001010 t read\t[ext4]\n' >"$2/kallsyms"
      { printf 'DTiJ\1\0\0\0\50' && head -c 35 /dev/zero && printf '\100' && head -c 59 /dev/zero; } >"$2/jitdump"
      dotnet_dump >"$2/dotnet"
      ;;
    elf) seed_binaries "$2" ;;
    python | ruby | ruby-start | jvm | jvm-start) seed_threads "$2" ;;
    jit-memory)
      # A list of one stream, whose buffer holds a prologue of Mono's and a stub of .NET's.
      words $((1 << 56 | 8)) 0 0 0 0 $((1 << 56 | 128)) $((1 << 56 | 140)) 0 0 0 0 0 0 0 0 $((2 << 56)) >"$2/stream"
      printf '\x55\x48\x8b\xec\x5d\xc3\x52\x49\xba\x5a\xff\xe0\0\0\0\0' >>"$2/stream"
      ;;
    *) seed_format "$1" "$2" ;;
  esac
}

# Each release of a runtime has its own layout, and some have code of their own in its reader.
other_releases() {
  local folder
  while read -r folder _; do
    [[ -d $build_dir/runtimes/$folder ]] || continue
    case $folder in
      python*) echo "python@$folder" ;;
      ruby*) echo "ruby@$folder" ;;
      jdk*) echo "jvm@$folder" ;;
    esac
  done < <(conda_runtimes)
}

# fuzz_target TARGET[@RUNTIME] SECONDS: prints one line, and leaves a log and any finding in
# findings/TARGET. RUNTIME is a folder that `./dev runtimes` has installed.
fuzz_target() {
  local corpus=$fuzz_dir/corpus/$1 findings=$fuzz_dir/findings/$1 result=clean PATH=$PATH
  if [[ $1 == *@* ]]; then
    [[ -d $build_dir/runtimes/${1#*@} ]] || die "${1#*@} is not installed; run ./dev runtimes"
    PATH=$build_dir/runtimes/${1#*@}/bin:$PATH
  fi
  rm -rf "$findings"
  mkdir -p "$findings"
  [[ -d $corpus ]] || { mkdir -p "$corpus" && seed "${1%@*}" "$corpus"; }
  # CTF is read in a child process, which prints nothing, and which libbabeltrace2 may crash. So
  # reports go to files, and those of a child count only if the fault is in our code.
  # The entropic schedule would take four fifths of the time.
  ASAN_OPTIONS=log_path=$findings/report:handle_abort=0:max_allocation_size_mb=512:quarantine_size_mb=32 \
    "$fuzzer" --target="${1%@*}" "$corpus" -max_total_time="$2" -timeout=40 -malloc_limit_mb=2000000000 \
    -entropic=0 -print_funcs=0 -artifact_prefix="$findings/" 2>"$findings/log" ||
    result="FAILED: see $findings"
  ! grep -Eqs "runtime error|#0 .* $root/src" "$findings"/report.* || result="FAILED: see $findings"
  printf '%-22s %s %s\n' "$1" "$(grep -o '^Done [0-9]* runs' "$findings/log" | cut -c6-)" "$result"
  [[ $result == clean ]]
}

# run_fuzzers [TARGET...]: one a core at a time.
run_fuzzers() {
  local targets=("$@") target running=0 failed=0
  need_packages build node gtest sanitize fuzz
  configure fuzz "$fuzz_dir"
  compile "$fuzz_dir" flamekit flamekit_fuzz
  [[ $# -gt 0 ]] || read -rd '' -a targets < <("$fuzzer" --list && other_releases) || true
  for target in "${targets[@]}"; do
    if ((running++ >= $(cores))); then wait -n || failed=1; fi
    fuzz_target "$target" "${FLAMEKIT_FUZZ_SECONDS:-180}" &
  done
  for ((running = running < $(cores) ? running : $(cores); running > 0; running--)); do
    wait -n || failed=1
  done
  return "$failed"
}
