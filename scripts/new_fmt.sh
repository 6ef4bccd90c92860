# Homebrew and Arch ship much newer libraries than Debian does, and fmt's headers change the most.

# Builds against conda-forge's fmt, which has to be one whose fmt/core.h lacks fmt::format. It uses
# clang, as Homebrew does, which also takes a fraction of g++'s time.
build_with_new_fmt() {
  local prefix=$build_dir/interop/fmt folder=$build_dir/new-fmt
  need_packages build node quick sanitize
  need_conda_package "$prefix" 'fmt>=12.2' -
  say "building against $prefix"
  configure quick "$folder" -DFLAMEKIT_TESTS=OFF -DFLAMEKIT_LARGE_UNITS=ON \
    -DCMAKE_CXX_COMPILER=clang++ -Dfmt_DIR="$prefix/lib/cmake/fmt"
  compile "$folder" flamekit
  [[ $(echo 'main;work 1234' | "$folder/bin/flamekit" info) == *1,234* ]] ||
    die "the build against the new fmt gives a wrong answer"
}
