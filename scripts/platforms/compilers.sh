# Builds with conda-forge's compilers and libraries, which are about as new as Homebrew's and Arch's.

oldest_glibc=2.28
gcc_dir=$platforms_dir/gcc
clang_dir=$platforms_dir/clang

# Those that work with either C++ library. No version is given, so that the newest comes.
conda_libraries=(cli11 elfutils fast_float fmt libdeflate libedit liblzma-devel libutf8proc libzip
  ncurses pkg-config tsl_robin_map xxhash zlib zstd "sysroot_linux-64=$oldest_glibc"
  'libsqlite[build_number=">=100"]') # without ICU, which the tarball would have to bring

# configure_with_conda PRESET FOLDER [OPTION...]: builds in FOLDER/build, against FOLDER/prefix.
configure_with_conda() {
  local borrowed=$2/borrowed prefix=$2/prefix
  # conda-forge lacks these headers, and the rest of /usr/include must stay out of sight.
  mkdir -p "$borrowed"
  ln -sfn /usr/include/protozero /usr/include/babeltrace2 "$borrowed/"
  # Its iconv.h hides that of glibc, which CMake cannot know.
  PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig configure "$1" "$2/build" -DIconv_IS_BUILT_IN=OFF \
    -DCMAKE_PREFIX_PATH="$prefix" -DPKG_CONFIG_EXECUTABLE="$prefix/bin/pkg-config" \
    -DPROTOZERO_INCLUDE="$borrowed" -DBABELTRACE2_INCLUDE="$borrowed" \
    -DCMAKE_BUILD_RPATH="$prefix/lib" "${@:3}"
}

# print_versions PROGRAM...
print_versions() {
  local program
  for program in "$@"; do say "$("$program" --version | sed -n 1p)"; done
}

# check_conda_build BINARY: conda-forge's SQLite has a file name that differs from its soname.
check_conda_build() {
  [[ $(echo 'main;work 1234' | "$1" info) == *1,234* ]] || die "$1 gives a wrong total"
  [[ $(echo 'main 1' | "$1" query - --sql 'select 6 * 7') == *42* ]] || die "$1 cannot run SQL"
  check_known_answers "$1"
}

# build_with_gcc TARGET...
build_with_gcc() {
  local prefix=$gcc_dir/prefix
  local compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
  need_debian_on_x86_64
  need_packages build node foreign
  need_conda "$prefix" gxx_linux-64 cmake glib gtest llvmdev re2 "${conda_libraries[@]}"
  local PATH=$prefix/bin:$PATH
  print_versions "$compiler" cmake
  # This linker looks for what libflamekit.so needs only inside its sysroot.
  configure_with_conda test "$gcc_dir" -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$prefix/lib"
  compile "$gcc_dir/build" "$@"
}

check_gcc() {
  build_with_gcc all
  run_unit_tests "$gcc_dir/build"
  check_conda_build "$gcc_dir/build/bin/flamekit"
}

# RE2's interface has std::string in it, and on Linux nobody ships a build of it for libc++.
need_re2_for_libcxx() {
  local folder=$clang_dir/re2
  [[ ! -f $folder/lib/libre2.a ]] || return 0
  say "building RE2 for libc++, from Debian's source"
  unpack_debian_source "$folder" re2
  make -C "$folder/source" --silent --jobs "$(cores)" static-install prefix="$folder" REBUILD_TABLES=1 \
    CXX="$clang_dir/prefix/bin/clang++" CXXFLAGS='-stdlib=libc++ -fPIC -w' ARFLAGS=rsc >/dev/null
}

# The same goes for LLVM's demangler, which is too large to build. It stays behind a C function.
need_demangler_for_libcxx() {
  local source=$root/tests/platforms/libcxx/demangle_bridge.cpp llvm=(/usr/lib/llvm-*/lib/libLLVMDemangle.a)
  [[ $source -nt $clang_dir/prefix/lib/libdemangle_bridge.so ]] || return 0
  g++ -shared -fPIC -static-libstdc++ -Wl,--exclude-libs,ALL -I"${llvm[0]%/lib/*}/include" \
    -Wl,-soname,libdemangle_bridge.so "$source" "${llvm[0]}" -o "$clang_dir/prefix/lib/libdemangle_bridge.so"
}

# Unoptimized and without the unit tests, which would need GoogleTest for libc++. It has
# the oldest CMake that we support, which is Ubuntu 22.04's.
check_clang() {
  local prefix=$clang_dir/prefix
  need_debian_on_x86_64
  need_packages build node foreign libcxx
  need_conda "$prefix" clangxx libcxx-devel lld "${conda_libraries[@]}"
  need_conda "$clang_dir/cmake" cmake=3.22
  need_re2_for_libcxx
  need_demangler_for_libcxx
  local PATH=$clang_dir/cmake/bin:$PATH
  print_versions "$prefix/bin/clang++" cmake
  configure_with_conda quick "$clang_dir" \
    -DRE2_INCLUDE="$clang_dir/re2/include" -DRE2_LIBRARY="$clang_dir/re2/lib/libre2.a" \
    -DFLAMEKIT_TESTS=OFF -DFLAMEKIT_LARGE_UNITS=ON -DCMAKE_CXX_COMPILER="$prefix/bin/clang++" \
    -DCMAKE_CXX_FLAGS='-stdlib=libc++ -DFMT_HEADER_ONLY' \
    -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined \
    -DLLVM_DEMANGLE_LIBRARY="$clang_dir/prefix/lib/libdemangle_bridge.so" \
    -DLLVM_DEMANGLE_INCLUDE="$root/tests/platforms/libcxx"
  compile "$clang_dir/build" flamekit
  [[ $(objdump -p "$clang_dir/build/bin/flamekit") == *libc++.so* ]] || die "it did not link libc++"
  check_conda_build "$clang_dir/build/bin/flamekit"
}
