# The tarball for any Linux: conda-forge's build, which asks for no more than an old glibc.

tarball_dir=$platforms_dir/tarball
babeltrace_dir=$gcc_dir/babeltrace
babeltrace_library=$babeltrace_dir/libbabeltrace2.so.0

# conda-forge has no libbabeltrace2. Debian 13's release is the first that reads CTF 2. It looks for
# plugins in a fixed folder, which a tarball does not have, so the one for CTF is linked into it.
need_babeltrace() (
  local prefix=$gcc_dir/prefix
  local tools=$prefix/bin/x86_64-conda-linux-gnu
  local whole=(lib/.libs/libbabeltrace2.a plugins/ctf/.libs/babeltrace-plugin-ctf.a)
  local parts=(ctfser/.libs/libctfser.a plugins/common/muxing/.libs/libmuxing.a
    cpp-common/vendor/fmt/.libs/libfmt.a)
  [[ $prefix/.installed -nt $babeltrace_library ]] || exit 0
  say "building libbabeltrace2, from Debian's source"
  unpack_debian_source "$babeltrace_dir" babeltrace2 trixie
  cd "$babeltrace_dir/source" || exit
  ./configure --quiet --enable-built-in-plugins --enable-static --disable-shared --with-pic \
    --disable-debug-info --disable-man-pages --disable-glibtest BABELTRACE_PLUGINS_DIR=/nonexistent \
    CC="$tools-gcc" CXX="$tools-g++" {CFLAGS,CXXFLAGS}='-O2 -w' \
    PKG_CONFIG="$prefix/bin/pkg-config" PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" >/dev/null
  cd src || exit
  make --silent common/version.i
  printf '%s\n' "${whole[@]}" "${parts[@]}" | sed 's|\.libs/||; s/a$/la/' |
    xargs make --silent --jobs "$(cores)" >/dev/null
  "$tools-g++" -shared -s -Wl,--no-undefined,-soname,"${babeltrace_library##*/}" -pthread \
    -Wl,--whole-archive "${whole[@]}" -Wl,--no-whole-archive "${parts[@]}" \
    -L"$prefix/lib" -lgmodule-2.0 -lglib-2.0 -o "$babeltrace_library"
)

# copy_conda_library FILE STAGE: with its licence. It is taken from the package as it was fetched,
# since installing writes this machine's paths into it.
copy_conda_library() {
  local prefix=$gcc_dir/prefix file record package licences
  file=$(realpath --relative-to="$prefix" "$1")
  record=$(grep -lF "\"$file\"" "$prefix"/conda-meta/*.json) || die "$1 is not from conda-forge"
  package=$(sed -En 's/^ *"extracted_package_dir": "(.*)",?$/\1/p' "$record")
  cp "$package/$file" "$2/lib/flamekit/${1##*/}"
  [[ $file != */libsqlite3* ]] || return 0 # it is in the public domain
  licences=$(conda_licences "$package")
  cp -RLT "$licences" "$2/share/doc/flamekit/licences/$(basename "$record" .json)"
}

# conda_licences PACKAGE_FOLDER
conda_licences() {
  local folder
  for folder in "$1"/{info,share}/licenses; do
    [[ ! -d $folder ]] || { echo "$folder" && return; }
  done
  die "$1 has no licence"
}

# Also those that are loaded on demand, as other systems have them under other names, or too old.
# ncurses has to be the system's own, to find the descriptions of its terminals.
conda_libraries_to_bring() {
  local on_demand=("$gcc_dir"/prefix/lib/lib{edit,sqlite3,zip}.so.?)
  printf '%s\n' "${on_demand[@]}"
  libraries_loaded_by "$gcc_dir/build/bin/flamekit" "${on_demand[@]}" "$babeltrace_library" |
    grep -Ev 'lib(ncurses|tinfo)'
}

make_portable_tarball() {
  local name stage library
  name=flamekit-$("$gcc_dir/build/bin/flamekit" --version | cut -d' ' -f2)-linux-x86_64-glibc$oldest_glibc
  stage=$tarball_dir/stage/$name
  cmake --install "$gcc_dir/build" --strip --prefix "$stage" >/dev/null
  mkdir -p "$stage/share/doc/flamekit/licences"
  conda_libraries_to_bring >"$tarball_dir/libraries"
  while read -r library; do copy_conda_library "$library" "$stage"; done <"$tarball_dir/libraries"
  cp "$babeltrace_library" "$stage/lib/flamekit/"
  cp "$babeltrace_dir/source/debian/copyright" "$stage/share/doc/flamekit/licences/babeltrace2"
  strip --strip-debug "$stage"/lib/flamekit/lib{stdc++,gcc_s}.so.? # nearly a third of the tarball
  # conda-forge's compiler adds its own folder to the search path of all that it links.
  # shellcheck disable=SC2016 # the loader expands it
  {
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib/flamekit' "$stage/bin/flamekit"
    patchelf --force-rpath --set-rpath '$ORIGIN/flamekit' "$stage"/lib/libflamekit.so.?
    patchelf --force-rpath --set-rpath '$ORIGIN' "$stage/lib/flamekit/${babeltrace_library##*/}"
    patchelf --remove-rpath "$stage/lib/flamekit/libflamekit-heap.so"
  }
  package_dir=$tarball_dir archive "$name" "$name.tar.gz"
  rm -r "$tarball_dir/stage"
}

# What it starts sees glibc, the tarball, the current folder and the reference profiles, and no
# other file. It passes on the name that it was called by, which picks a drop-in script.
write_empty_root_launcher() {
  local shared
  shared=$(realpath -m "$root/../shared")
  cat >"$1" <<END
#!/usr/bin/env bash
$(declare -p tarball_dir shared)
program=libexec/flamekit/\${0##*/}
[[ \${0##*/} != flamekit ]] || program=bin/flamekit
exec bwrap --ro-bind "\$tarball_dir/glibc" /lib64 --ro-bind "\$tarball_dir/unpacked" /opt/flamekit \\
  --bind /proc /proc --ro-bind /sys /sys --dev /dev --tmpfs /tmp --bind "\$PWD" "\$PWD" \\
  --ro-bind-try "\$shared" "\$shared" "/opt/flamekit/\$program" "\$@"
END
  chmod +x "$1"
}

check_tarball() {
  local sysroot=$gcc_dir/prefix/x86_64-conda-linux-gnu/sysroot
  build_with_gcc flamekit flamekit_library
  need_packages tarball
  need_babeltrace
  rm -rf "$tarball_dir"
  mkdir -p "$tarball_dir"/{glibc,unpacked,empty}
  make_portable_tarball
  tar -C "$tarball_dir/unpacked" --strip-components=1 -xf "$tarball_dir"/*.tar.gz
  cp -L "$sysroot"/lib64/{ld-linux-x86-64,libc,libm,libdl,libpthread,librt}.so.? "$tarball_dir/glibc/"
  write_empty_root_launcher "$tarball_dir/flamekit"
  FLAMEKIT=$tarball_dir/flamekit FLAMEKIT_PLATFORM=$tarball_dir \
    CC=$gcc_dir/prefix/bin/x86_64-conda-linux-gnu-gcc run_platform_tests tarball.test.ts
  (cd "$tarball_dir/empty" && check_known_answers "$tarball_dir/flamekit")
  printf '%s\n' "$tarball_dir"/*.tar.gz
}
