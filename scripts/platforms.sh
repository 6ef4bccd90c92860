# Checks that flamekit builds and works on systems other than this one. Each keeps what it fetches
# and builds in a folder of $platforms_dir.

platforms_dir=$build_dir/platforms

source "$root/scripts/platforms/debian_archive.sh"
source "$root/scripts/platforms/compilers.sh"
source "$root/scripts/platforms/tarball.sh"
source "$root/scripts/platforms/arm64.sh"
source "$root/scripts/platforms/arm64_kernel.sh"
source "$root/scripts/platforms/debian13.sh"

# The quickest go first. NAME is checked by the function check_NAME.
platforms() {
  cat <<'END'
workflow      the GitHub Actions workflow passes actionlint
clang         conda-forge's newest Clang, libc++ and libraries, with CMake 3.22
gcc           conda-forge's newest GCC, CMake and libraries
tarball       makes a tarball of that build, and runs it where there is only glibc 2.28
arm64         cross-compiles, and runs the unit tests and the known answers under qemu
arm64-kernel  boots an arm64 kernel with pointer authentication, and records there
debian13      runs the README's commands in a clean Debian 13; needs root
END
}

check_workflow() {
  need_packages shell # actionlint gives it the workflow's scripts
  need_conda "$platforms_dir/actionlint" actionlint
  "$platforms_dir/actionlint/bin/actionlint" "$root"/.github/workflows/*.yml
}

# run_platform_tests FILE: one of tests/platforms.
run_platform_tests() {
  FLAMEKIT_SUITE=platforms node_tool vitest run "tests/platforms/$1"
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
