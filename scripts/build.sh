# Configuring and building. Commands share the build folder, so nothing compiles twice; a build with
# other flags has a folder inside it.

# configure PRESET FOLDER [OPTION...]
configure() {
  cmake -S "$root" -B "$2" --preset "$1" --log-level=WARNING "${@:3}" </dev/null >/dev/null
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

cores() {
  nproc 2>/dev/null || sysctl -n hw.ncpu
}
