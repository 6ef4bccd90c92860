# Every test: the library's, the command line's, the browser's, and the known right answers.

# check_known_answers BINARY: real profiles with known answers are too large for the repository, and
# may lie beside it.
check_known_answers() {
  local check=$root/../shared/bin/check kind
  if [[ ! -f $check ]]; then
    say "skipping the reference profiles: there is no ../shared/bin/check"
    return
  fi
  # That file's answer counts Austin's weights, which Austin's manual gives as microseconds.
  python3 "$check" "$1" corpus --skip folded/austin.txt
  for kind in cases dropin; do python3 "$check" "$1" "$kind"; done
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
  check_known_answers "$binary"
}

# run_named_tests NAME: the unit tests and the test files with NAME in their name, or if there are
# none, the tests in any file whose titles have it.
run_named_tests() {
  local folder=$build_dir/quick unit_filter="*${1//-/_}*" units files
  need_packages build node gtest test quick
  [[ -f $folder/build.ninja ]] || configure quick "$folder"
  compile "$folder" flamekit flamekit_tests
  export FLAMEKIT=$folder/bin/flamekit

  units=$("$folder/bin/flamekit_tests" --gtest_list_tests --gtest_filter="$unit_filter" | grep -c '^ ' || true)
  [[ $units -eq 0 ]] || "$folder/bin/flamekit_tests" --gtest_brief=1 --gtest_filter="$unit_filter"
  files=$(cd "$root" && find tests -name '*.test.ts' -path "*$1*" -not -path 'tests/interop/*' \
    -not -path 'tests/runtimes/*' -not -path 'tests/platforms/*')
  if [[ -n $files ]]; then
    node_tool vitest run "$1"
  elif [[ $units -eq 0 ]]; then
    files=$(cd "$root" && grep -rlF --include='*.test.ts' --exclude-dir={interop,runtimes,platforms} -- "$1" tests) ||
      die "no test has '$1' in its name"
    run_titled_tests "$1" "$files"
  fi
}

# run_titled_tests TITLE FILES: Vitest itself is content if no title matches.
run_titled_tests() {
  local pattern report=$build_dir/quick/report.json
  pattern=${1//[^[:alnum:] ]/.} # Vitest takes a regular expression
  # shellcheck disable=SC2086 # the paths have no spaces
  node_tool vitest run $2 --testNamePattern "$pattern" --reporter=default --reporter=json \
    --outputFile="$report"
  ! grep -q '"numPassedTests":0,' "$report" || die "no test with '$1' in its name could run"
}
