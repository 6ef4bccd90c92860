# Every test: the library's, the command line's, the browser's, and the known right answers.

# Real profiles with known answers are too large for the repository, and may lie beside it.
check_known_answers() {
  local check=$root/../shared/bin/check kind
  if [[ ! -f $check ]]; then
    say "skipping the reference profiles: there is no ../shared/bin/check"
    return
  fi
  for kind in corpus cases dropin; do python3 "$check" "$binary" "$kind"; done
}

# test_sanitized PRESET GTEST_FILTER [VITEST_FILTER...]
test_sanitized() (
  local folder=$build_dir/$1
  say "testing under $1"
  configure "$1" "$folder"
  compile "$folder" all
  # A finding must not pass for an error that a test expects.
  export ASAN_OPTIONS=exitcode=99:quarantine_size_mb=32
  export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99
  GTEST_FILTER=$2 run_unit_tests "$folder"
  FLAMEKIT=$folder/bin/flamekit FLAMEKIT_SANITIZED=1 node_tool vitest run "${@:3}"
)

run_unit_tests() {
  ctest --test-dir "$1" --parallel "$(cores)" --output-on-failure --no-tests=error
}

run_sanitizers() {
  need_packages build node gtest test sanitize
  test_sanitized asan '-Noise*' tests/cli # that simulation only repeats itself, for a minute
  # Where threads run: blocks of text, many inputs, symbols, and signals.
  test_sanitized tsan '*Threads*:ParseBlocks*:PerfData*' tests/cli \
    --testNamePattern 'number of threads|^merging|middle of writing a folder|one thread|names from'
}

run_tests() {
  need_packages build node gtest test
  configure_with_tests
  compile "$build_dir" all
  run_unit_tests "$build_dir"
  make_packages >/dev/null
  FLAMEKIT=$binary node_tool vitest run
  check_known_answers
}
