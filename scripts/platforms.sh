# Checks that flamekit builds and works on systems other than this one. Each keeps what it fetches
# and builds in a folder of $platforms_dir.

platforms_dir=$build_dir/platforms

# The quickest go first. NAME is checked by the function check_NAME.
platforms() {
  cat <<'END'
workflow      the GitHub Actions workflow passes actionlint
END
}

check_workflow() {
  need_packages shell # actionlint gives it the workflow's scripts
  need_conda "$platforms_dir/actionlint" actionlint
  "$platforms_dir/actionlint/bin/actionlint" "$root"/.github/workflows/*.yml
}

# check_platforms [NAME...]
check_platforms() {
  local names=("$@") name started
  if [[ ${1-} == --help ]]; then
    platforms
    return
  fi
  [[ $# -gt 0 ]] || read -rd '' -a names < <(platforms | cut -d' ' -f1) || true
  for name in "${names[@]}"; do
    platforms | cut -d' ' -f1 | grep -xF -- "$name" >/dev/null ||
      die "no platform named '$name'; ./dev platforms --help lists them"
  done
  for name in "${names[@]}"; do
    say "checking $name"
    started=$SECONDS
    "check_${name//-/_}"
    say "$name passed in $((SECONDS - started)) s"
  done
}
