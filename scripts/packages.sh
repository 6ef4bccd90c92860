# The system packages that ./dev needs, and how it installs the missing ones.

# A probe is a command on PATH or, if it holds a slash, a pattern that some file must match.
# Homebrew is asked itself about files. A dash means that macOS comes with the thing.
packages() {
  cat <<'END'
# for  probe                                    Debian, Ubuntu    Homebrew
build  c++                                      g++               -
build  cmake                                    cmake             cmake
build  ninja                                    ninja-build       ninja
build  pkg-config                               pkg-config        pkgconf
build  /usr/include/CLI/CLI.hpp                 libcli11-dev      cli11
build  /usr/include/babeltrace2/babeltrace.h    libbabeltrace2-dev -
build  /usr/include/elfutils/libdw.h            libdw-dev         -
build  /usr/include/fast_float/fast_float.h     libfast-float-dev fast_float
build  /usr/include/fmt/format.h                libfmt-dev        fmt
build  /usr/include/libdeflate.h                libdeflate-dev    -
build  /usr/include/histedit.h                  libedit-dev       -
build  /usr/include/lzma.h                      liblzma-dev       xz
build  /usr/include/ncurses.h                   libncurses-dev    ncurses
build  /usr/include/protozero/pbf_reader.hpp    libprotozero-dev  protozero
build  /usr/include/re2/re2.h                   libre2-dev        re2
build  /usr/include/sqlite3.h                   libsqlite3-dev    -
build  /usr/include/tsl/robin_map.h             robin-map-dev     robin-map
build  /usr/include/utf8proc.h                  libutf8proc-dev   utf8proc
build  /usr/include/xxhash.h                    libxxhash-dev     xxhash
build  /usr/include/zip.h                       libzip-dev        libzip
build  /usr/include/zlib.h                      zlib1g-dev        -
build  /usr/include/zstd.h                      libzstd-dev       zstd
build  /usr/lib/llvm-*/lib/libLLVMDemangle.a    llvm-dev          llvm
quick  ld.lld                                   lld               -
node   node                                     nodejs            node
node   npm                                      npm               node
gtest  /usr/include/gmock/gmock.h               libgmock-dev      googletest
gtest  /usr/include/gtest/gtest.h               libgtest-dev      googletest
test   addr2line                                binutils          binutils
test   babeltrace2                              babeltrace2       -
test   bpftrace                                 bpftrace          -
test   callgrind_annotate                       valgrind          -
test   chromium                                 -                 chromium
test   chromium-headless-shell                  chromium-headless-shell -
test   curl                                     curl              -
test   dot                                      graphviz          graphviz
test   /usr/bin/firefox*                        firefox-esr       firefox
test   fish                                     fish              fish
test   gcc                                      gcc               -
test   git                                      git               -
test   gzip                                     gzip              -
test   jfr                                      default-jdk-headless openjdk
test   make                                     make              -
test   mandoc                                   mandoc            -
test   mcs                                      mono-mcs          mono
test   mono                                     mono-runtime      mono
test   openssl                                  openssl           -
test   perf                                     linux-perf        -
test   ps                                       procps            -
test   python3                                  python3           python
test   rsvg-convert                             librsvg2-bin      librsvg
test   script                                   bsdutils          -
test   sqlite3                                  sqlite3           -
test   tmux                                     tmux              tmux
test   xmllint                                  libxml2-utils     -
test   xz                                       xz-utils          xz
test   xxd                                      xxd               -
test   zip                                      zip               -
test   zsh                                      zsh               -
test   zstd                                     zstd              zstd
test   /usr/lib/*/libjemalloc.so.2              libjemalloc2      -
test   /usr/lib/*/libtcmalloc_minimal.so.4      libtcmalloc-minimal4 -
test   /usr/lib/*/libprofiler.so.0              libgoogle-perftools4 -
test   /usr/share/terminfo/x/xterm-16color      ncurses-term      -
test   /usr/share/fonts/truetype/liberation*/   fonts-liberation  font-liberation
interop java                                    default-jdk-headless openjdk@21
runtimes go                                     golang-go         go
runtimes ruby                                   ruby              ruby
sanitize clang++                                clang             llvm
sanitize /usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.asan-* libclang-rt-dev -
sanitize llvm-symbolizer                        llvm              llvm
fuzz   javac                                    default-jdk-headless -
fuzz   python3                                  python3           -
fuzz   ruby                                     ruby              -
foreign python3                                 python3           -
source bzip2                                    bzip2             -
source dpkg-source                              dpkg-dev          -
source make                                     make              -
libcxx /usr/share/unicode/Scripts.txt           unicode-data      -
tarball bwrap                                   bubblewrap        -
tarball patchelf                                patchelf          -
tarball zip                                     zip               -
arm64  aarch64-linux-gnu-g++                    g++-aarch64-linux-gnu -
arm64  qemu-aarch64                             qemu-user         -
kernel cpio                                     cpio              -
kernel qemu-system-aarch64                      qemu-system-arm   -
debian13 /usr/sbin/debootstrap                  debootstrap       -
package dpkg-shlibdeps                          dpkg-dev          -
files  git                                      git               -
format /usr/lib/llvm-22/bin/clang-format        clang-format-22   llvm@22
tidy   /usr/lib/llvm-22/bin/clang-tidy          clang-tidy-22     llvm@22
python black                                    black             black
python flake8                                   flake8            flake8
shell  shellcheck                               shellcheck        shellcheck
bench  perf                                     linux-perf        -
bench  clang++                                  clang             llvm
bench  heaptrack_print                          heaptrack         -
bench  hyperfine                                hyperfine         hyperfine
bench  redis-benchmark                          redis-tools       -
bench  python3                                  python3           python
END
}

on_macos() {
  [[ $OSTYPE == darwin* ]]
}

if on_macos; then
  # Homebrew leaves these two off PATH. They go last, so that Apple's tools still win.
  PATH+=:${HOMEBREW_PREFIX:-/opt/homebrew}/opt/llvm/bin
  PATH+=:${HOMEBREW_PREFIX:-/opt/homebrew}/opt/binutils/bin
fi

# is_installed PROBE PACKAGE
is_installed() {
  if [[ $1 != */* ]]; then
    command -v "$1" >/dev/null
  elif on_macos; then
    [[ -e $(brew --prefix)/opt/$2 || -e $(brew --prefix)/Caskroom/$2 ]]
  else
    compgen -G "$1" >/dev/null
  fi
}

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  if on_macos; then
    say "installing with Homebrew: $*"
    brew install "$@"
  elif command -v apt-get >/dev/null; then
    [[ $EUID -eq 0 ]] || command -v sudo >/dev/null || die "as root, run: apt-get install $*"
    say "installing with apt-get: $*"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
  else
    die "install your system's equivalents of these Debian packages: $*"
  fi
}

# need_packages PURPOSE...: installs what the table lists for these purposes, if it is missing.
need_packages() {
  local purpose probe package formula missing=()
  ! on_macos || command -v brew >/dev/null || die "install Homebrew first: https://brew.sh"
  while read -r purpose probe package formula; do
    ! on_macos || package=$formula
    if [[ " $* " == *" $purpose "* && $package != - ]] && ! is_installed "$probe" "$package"; then
      # Debian's npm would bring a second Node along.
      [[ $package != npm ]] || is_debians_node_or_none || die "$(command -v node) has no npm; add it"
      missing+=("$package")
    fi
  done < <(packages)
  [[ ${#missing[@]} -eq 0 ]] || install_packages "${missing[@]}" </dev/null >&2
}

is_debians_node_or_none() {
  ! command -v node >/dev/null || dpkg-query --show nodejs >/dev/null 2>&1
}
