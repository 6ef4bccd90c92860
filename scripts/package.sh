# What a release consists of: a source archive, and on Linux a tarball and a Debian package.

package_dir=$build_dir/packages

# With the browser's code already bundled, so that it builds without Node.
make_source_archive() {
  local stage=$package_dir/stage/$1
  mkdir -p "$stage/web/prebuilt"
  project_files | tar -C "$root" --null --files-from=- -cf - | tar -C "$stage" -xf -
  cp "$build_dir"/web/*.bundle "$stage/web/prebuilt/"
  archive "$1" "$1.tar.gz"
}

# archive FOLDER FILE
archive() {
  tar -C "$package_dir/stage" --owner=0 --group=0 --numeric-owner -czf "$package_dir/$2" "$1"
}

install_into() {
  cmake --install "$build_dir" --strip --prefix "$1" >/dev/null
}

# libraries_loaded_by FILE...: all but the C library's own.
libraries_loaded_by() {
  ldd "$@" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread|rt)\.so/ && !seen[$1]++ { print $3 }'
}

# It brings every library but the C library along, each with its licence.
make_tarball() {
  local name library package stage
  name=$1-linux-$(uname -m)
  stage=$package_dir/stage/$name
  install_into "$stage"
  mkdir -p "$stage/lib/flamekit" "$stage/share/doc/flamekit/licences"
  while read -r library; do
    cp -L "$library" "$stage/lib/flamekit/"
    package=$(dpkg-query --search "*-linux-gnu/${library##*/}" | head -1 | cut -d: -f1)
    cp "/usr/share/doc/$package/copyright" "$stage/share/doc/flamekit/licences/$package"
  done < <(libraries_loaded_by "$binary")
  archive "$name" "$name.tar.gz"
}

# The packages whose libraries these files load, as Debian's own tools find them.
debian_dependencies() (
  cd "$package_dir/stage" || exit
  mkdir -p debian && touch debian/control
  dpkg-shlibdeps -O "$@" 2>/dev/null | sed -n 's/^shlibs:Depends=//p'
)

# make_deb VERSION
make_deb() {
  local stage=$package_dir/stage/deb architecture depends library
  architecture=$(dpkg --print-architecture)
  install_into "$stage/usr"
  mv "$stage"/usr/share/zsh/{site-functions,vendor-completions} # where Debian's zsh looks
  gzip -9n "$stage/usr/share/man/man1/flamekit.1"
  library=$(readlink "$stage/usr/lib/libflamekit.so")
  depends=$(debian_dependencies "$stage/usr/bin/flamekit" "$stage/usr/lib/$library")
  mkdir "$stage/DEBIAN"
  echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"
  echo "libflamekit ${library##*.so.} flamekit (>= $1)" >"$stage/DEBIAN/shlibs"
  cat >"$stage/DEBIAN/control" <<END
Package: flamekit
Version: $1
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-flamekit} <${DEBEMAIL:-flamekit@localhost}>
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: $depends
Recommends: binutils, curl, libbabeltrace2-0, libedit2, libncursesw6, libsqlite3-0, libzip4 | libzip4t64 | libzip5, xdg-utils
Section: devel
Priority: optional
Description: record, draw, compare and convert profiles
 flamekit reads the output of perf, pprof, Instruments, DTrace and many other
 profilers. It draws flame graphs, writes pages in which to explore a profile,
 and converts among the formats.
END
  dpkg-deb --root-owner-group --build "$stage" "$package_dir/flamekit_$1_$architecture.deb" >/dev/null
}

make_packages() {
  local version
  build_binary
  compile "$build_dir" flamekit_library
  need_packages files package
  version=$("$binary" --version | cut -d' ' -f2)
  rm -rf "$package_dir"
  make_source_archive "flamekit-$version"
  if command -v dpkg >/dev/null; then
    make_tarball "flamekit-$version"
    make_deb "$version"
  fi
  rm -rf "$package_dir/stage"
  printf '%s\n' "$package_dir"/*
}

# install_flamekit [PREFIX]
install_flamekit() {
  local prefix=${1:-/usr/local}
  build_binary
  compile "$build_dir" flamekit_library
  if mkdir -p "$prefix" 2>/dev/null && [[ -w $prefix ]]; then
    install_into "$prefix"
  else
    as_root cmake --install "$build_dir" --strip --prefix "$prefix" >/dev/null
  fi
  say "installed $prefix/bin/flamekit; FlameGraph's script names are in $prefix/libexec/flamekit"
}
