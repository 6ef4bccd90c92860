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

# seed TARGET CORPUS
seed() {
  local file flags
  case $1 in
    detection) while read -r file; do cp --backup=numbered "$file" "$2/"; done < <(fixture_files .) ;;
    ctf) seed_traces "$2" ;;
    names) grep -ho '"[^"]*"' "$root/tests/unit/names_test.cpp" | tr -d '"' | split -l 1 -a 4 - "$2/" ;;
    unwinder) head -c 256 "$root/tests/fixtures/perf-data/file.data" >"$2/any-bytes" ;;
    symbol-files)
      printf '1000 40 JS:*work a.js:3\n0x2000 0x10 Lb;::run\n' >"$2/perf-map"
      printf '0000000000001000 T _text\n0000000000001010 t read\t[ext4]\n' >"$2/kallsyms"
      { printf 'DTiJ\1\0\0\0\50' && head -c 35 /dev/zero && printf '\100' && head -c 59 /dev/zero; } >"$2/jitdump"
      ;;
    elf)
      for flags in -gdwarf-4 -gdwarf-5 -gz; do
        c++ -O1 -g "$flags" -shared -fPIC -nostdlib \
          -Wl,-z,noseparate-code,-z,norelro "$root/tests/programs/inlined.cpp" -o "$2/library$flags"
      done
      ;;
    *) seed_format "$1" "$2" ;;
  esac
}

# fuzz_target TARGET SECONDS: prints one line, and leaves a log and any finding in findings/TARGET.
fuzz_target() {
  local corpus=$fuzz_dir/corpus/$1 findings=$fuzz_dir/findings/$1 result=clean
  rm -rf "$findings"
  mkdir -p "$findings"
  [[ -d $corpus ]] || { mkdir -p "$corpus" && seed "$1" "$corpus"; }
  # CTF is read in a child process, which prints nothing, and which libbabeltrace2 may crash. So
  # reports go to files, and those of a child count only if the fault is in our code.
  # The entropic schedule would take four fifths of the time.
  ASAN_OPTIONS=log_path=$findings/report:handle_abort=0:max_allocation_size_mb=512:quarantine_size_mb=32 \
    "$fuzzer" --target="$1" "$corpus" -max_total_time="$2" -timeout=40 -malloc_limit_mb=2000000000 \
    -entropic=0 -print_funcs=0 -artifact_prefix="$findings/" 2>"$findings/log" ||
    result="FAILED: see $findings"
  ! grep -Eqs "runtime error|#0 .* $root/src" "$findings"/report.* || result="FAILED: see $findings"
  printf '%-22s %s %s\n' "$1" "$(grep -o '^Done [0-9]* runs' "$findings/log" | cut -c6-)" "$result"
  [[ $result == clean ]]
}

# run_fuzzers [TARGET...]: one a core at a time.
run_fuzzers() {
  local targets=("$@") target running=0 failed=0
  need_packages build node gtest sanitize
  configure fuzz "$fuzz_dir"
  compile "$fuzz_dir" flamekit flamekit_fuzz
  [[ $# -gt 0 ]] || read -rd '' -a targets < <("$fuzzer" --list) || true
  for target in "${targets[@]}"; do
    if ((running++ >= $(cores))); then wait -n || failed=1; fi
    fuzz_target "$target" "${FLAMEKIT_FUZZ_SECONDS:-180}" &
  done
  for ((running = running < $(cores) ? running : $(cores); running > 0; running--)); do
    wait -n || failed=1
  done
  return "$failed"
}
