# Formatters and linters, for the files that are named or else for every file that git does not
# ignore.

# Each release of these has other rules. Debian 12 and Debian 13 both have this one.
linters=/usr/lib/llvm-22/bin
! on_macos || linters=${HOMEBREW_PREFIX:-/opt/homebrew}/opt/llvm@22/bin

project_files() {
  git -C "$root" ls-files -z --cached --others --exclude-standard
}

# sort_files [FILE...]: fills one array a language with absolute paths.
sort_files() {
  local file
  cpp_files=() cpp_units=() cpp_programs=() web_files=() style_files=() shell_files=()
  python_files=()
  for file in "$@"; do
    [[ -f $file ]] || die "no such file: $file"
    sort_file "$(cd "$(dirname "$file")" && pwd)/${file##*/}"
  done
  if [[ $# -eq 0 ]]; then
    need_packages files
    git -C "$root" rev-parse --git-dir >/dev/null # fails aloud, rather than finding no files
    while IFS= read -rd '' file; do
      [[ ! -f $root/$file ]] || sort_file "$root/$file"
    done < <(project_files)
  fi
}

sort_file() {
  case ${1#"$root"/} in
    tests/fixtures/*) ;;
    bench/*.cpp | examples/*.cpp | tests/library/*.cpp | tests/programs/*.cpp | */portable/*.cpp | */no_decoder/*.cpp | tests/fuzz/driver/*) # in no unit of the build
      cpp_files+=("$1") cpp_programs+=("$1") ;;
    tests/platforms/*.cpp) cpp_files+=("$1") ;; # it needs headers that the linter is not given
    *.c | *.h) cpp_files+=("$1") ;; # clang-tidy sees a header through the files that include it
    *.cpp) cpp_files+=("$1") cpp_units+=("$1") ;;
    *.ts | *.tsx | *.js) web_files+=("$1") style_files+=("$1") ;;
    *.css) style_files+=("$1") ;;
    *.py) python_files+=("$1") ;;
    *.sh | dev | .ci/run) shell_files+=("$1") ;;
  esac
}

lint_shell() {
  say "shellcheck"
  need_packages shell
  shellcheck --external-sources --source-path="$root" "$@"
}

run_black() {
  need_packages python
  black --line-length 100 "$@"
}

# The rules that flake8 ignores are about layout, which is Black's to decide.
lint_python() {
  say "Black and flake8"
  run_black --check --diff --quiet "$@"
  flake8 --extend-ignore E203,E501 "$@"
}

lint_web_layout() {
  say "Prettier"
  node_tool prettier --log-level=warn --check "$@"
}

lint_web() {
  say "ESLint and tsc"
  node_tool eslint --max-warnings 0 "$@"
  node_tool tsc
  node_tool tsc -p bench/viewer
}

lint_cpp_layout() {
  say "clang-format"
  need_packages format
  printf '%s\0' "$@" | xargs -0 -n 100 -P "$(cores)" "$linters/clang-format" --dry-run --Werror
}

# The units that cmake/Unity.cmake puts these files in, the largest first.
tidy_units() {
  local file unit units=()
  # The units of an earlier configuration stay on the disk, so the build is asked for its own.
  while IFS= read -r unit; do
    [[ ! -f $unit ]] || units+=("$unit")
  done < <(sed -En 's/^ *"file": "(.*)",?$/\1/p' "$build_dir/compile_commands.json")
  for file in "$@"; do
    printf '%s\n' "${units[@]}" | grep -xF "$file" || # one with flags of its own is compiled alone
      grep -lF "#include \"$file\"" "${units[@]}" || die "$file is not part of the build"
  done | sort -u | tr '\n' '\0' | xargs -0 ls -S | tr '\n' '\0'
}

lint_cpp() {
  say "clang-tidy"
  need_packages tidy
  configure_with_tests
  # The flags are meant for g++, which has warnings that clang lacks and a milder -Wconversion.
  # Without carets, clang does not count aloud the warnings that it hid in system headers.
  # This clang refuses the format checks of fmt 10, which the compiler makes anyway.
  tidy_units "$@" | xargs -0 -n 1 -P "$(cores)" \
    "$linters/clang-tidy" -p "$build_dir" --config-file="$root/.clang-tidy" --quiet \
    --extra-arg=-w --extra-arg=-fno-caret-diagnostics --extra-arg=-DFMT_CONSTEVAL=
}

# These are there to be profiled, and keep the plain names that external linkage gives.
lint_cpp_programs() {
  need_packages tidy
  printf '%s\0' "$@" | xargs -0 -I FILE -P "$(cores)" \
    "$linters/clang-tidy" --config-file="$root/.clang-tidy" --checks=-misc-use-internal-linkage \
    --quiet FILE -- \
    -std=c++20 -fsized-deallocation -I"$root/src" -I"$root/include" -w -fno-caret-diagnostics
}

# The quickest go first.
lint() {
  sort_files "$@"
  [[ ${#cpp_files[@]} -eq 0 ]] || lint_cpp_layout "${cpp_files[@]}"
  [[ ${#shell_files[@]} -eq 0 ]] || lint_shell "${shell_files[@]}"
  [[ ${#python_files[@]} -eq 0 ]] || lint_python "${python_files[@]}"
  [[ ${#style_files[@]} -eq 0 ]] || lint_web_layout "${style_files[@]}"
  # ESLint and tsc use one core, so clang-tidy runs beside them.
  local web
  [[ ${#web_files[@]} -eq 0 ]] || lint_web "${web_files[@]}" &
  web=$!
  [[ ${#cpp_programs[@]} -eq 0 ]] || lint_cpp_programs "${cpp_programs[@]}"
  [[ ${#cpp_units[@]} -eq 0 ]] || lint_cpp "${cpp_units[@]}"
  wait "$web"
}

format() {
  sort_files "$@"
  if [[ ${#cpp_files[@]} -gt 0 ]]; then
    need_packages format
    "$linters/clang-format" -i "${cpp_files[@]}"
  fi
  [[ ${#python_files[@]} -eq 0 ]] || run_black --quiet "${python_files[@]}"
  [[ ${#web_files[@]} -eq 0 ]] || node_tool eslint --fix "${web_files[@]}"
  [[ ${#style_files[@]} -eq 0 ]] || node_tool prettier --log-level=warn --write "${style_files[@]}"
}
