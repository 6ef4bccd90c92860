# The libraries that flamekit links. `./dev` installs them.
# Otherwise an old glibc gets the flag only when it is configured again, and then all is rebuilt.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
find_path(PROTOZERO_INCLUDE protozero/pbf_reader.hpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(Iconv REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
# Only its headers: it is loaded when a CTF trace is met. A build without them reads no CTF.
find_path(BABELTRACE2_INCLUDE babeltrace2/babeltrace.h)
# Installing them later makes the next build configure again.
file(GLOB babeltrace2_headers CONFIGURE_DEPENDS
  /usr/include/babeltrace2/babeltrace.h /usr/local/include/babeltrace2/babeltrace.h)

include(${CMAKE_CURRENT_LIST_DIR}/LoadOnDemand.cmake)
load_on_demand(LIBZIP libzip)
load_on_demand(SQLITE sqlite3>=3.38)
load_on_demand(LIBEDIT libedit)
# Homebrew keeps its ncurses out of sight, as macOS has an older one.
list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/ncurses /usr/local/opt/ncurses)
load_on_demand(NCURSES ncursesw>=6.1)

# Not through pkg-config, which takes a minute over the Abseil libraries that newer releases list.
find_path(RE2_INCLUDE re2/re2.h REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)

# Only LLVM's small static demangler: loading libLLVM takes longer than a whole small job.
file(GLOB llvm_prefixes ${CMAKE_SYSROOT}/usr/lib/llvm-* /opt/homebrew/opt/llvm /usr/local/opt/llvm)
list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
find_library(LLVM_DEMANGLE_LIBRARY libLLVMDemangle.a HINTS ${llvm_prefixes} PATH_SUFFIXES lib REQUIRED)
cmake_path(GET LLVM_DEMANGLE_LIBRARY PARENT_PATH llvm_library_folder)
find_path(LLVM_DEMANGLE_INCLUDE llvm/Demangle/Demangle.h HINTS ${llvm_library_folder}/../include REQUIRED)
add_library(llvm_demangle STATIC IMPORTED)
set_target_properties(llvm_demangle PROPERTIES
  IMPORTED_LOCATION ${LLVM_DEMANGLE_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${LLVM_DEMANGLE_INCLUDE})
