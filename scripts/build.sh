# Configuring and building. Commands share the build folder, so nothing compiles twice; a build with
# other flags has a folder inside it.

# configure PRESET FOLDER [OPTION...]
configure() {
  local options=(-S "$root" -B "$2" --preset "$1" --log-level=WARNING "${@:3}")
  if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake "${options[@]}" </dev/null >/dev/null
}

# compile FOLDER TARGET...: says nothing when the targets are up to date.
compile() {
  local idle='Re-checking globbed directories|^ninja: no work to do'
  cmake --build "$1" --target "${@:2}" </dev/null |
    { grep --line-buffered -Ev "$idle" || true; } >&2
}

build_binary() {
  need_packages build
  [[ -d $root/web/prebuilt ]] || need_packages node
  [[ -f $build_dir/build.ninja ]] || configure release "$build_dir"
  compile "$build_dir" flamekit
}

configure_with_tests() {
  need_packages build node gtest
  configure test "$build_dir"
}

cores() {
  nproc 2>/dev/null || sysctl -n hw.ncpu
}
