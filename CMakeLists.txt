cmake_minimum_required(VERSION 3.22)
project(flamekit VERSION 0.2.0 DESCRIPTION "Records, draws, compares and converts profiles" LANGUAGES CXX)

option(FLAMEKIT_TESTS "Build the tests" OFF)
option(FLAMEKIT_UNITY "Compile the files of each folder together, which is quicker" ON)
option(FLAMEKIT_LARGE_UNITS "Compile whole trees of folders together, which is quicker still" ON)
option(FLAMEKIT_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Platform.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Unity.cmake)
include(cmake/Web.cmake)

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # g++ 12 misreads std::string's operator+
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-subobject-linkage) # it takes the files of a unit for headers
  add_compile_options(-Wno-psabi) # on arm64, it notes how g++ 9 passed arguments
endif()
if(CMAKE_BUILD_TYPE STREQUAL Quick AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_link_options(-fuse-ld=lld) # GNU ld would take longer than the compiler
endif()
if(FLAMEKIT_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# The core is all but the front ends: the executable's, and the public library.
glob_sources(core_sources ${PROJECT_SOURCE_DIR}/src)
glob_sources(cli_sources ${PROJECT_SOURCE_DIR}/src/cli)
glob_sources(compat_sources ${PROJECT_SOURCE_DIR}/src/compat)
glob_sources(console_sources ${PROJECT_SOURCE_DIR}/src/console)
glob_sources(terminal_sources ${PROJECT_SOURCE_DIR}/src/terminal)
list(APPEND cli_sources ${compat_sources} ${console_sources} ${terminal_sources})
glob_sources(api_sources ${PROJECT_SOURCE_DIR}/src/api)
glob_sources(preload_sources ${PROJECT_SOURCE_DIR}/src/preload)
list(REMOVE_ITEM core_sources ${cli_sources} ${api_sources} ${preload_sources})
if(BABELTRACE2_INCLUDE)
  list(FILTER core_sources EXCLUDE REGEX /ctf/no_decoder/)
else()
  list(FILTER core_sources EXCLUDE REGEX /ctf/decoder/)
endif()

add_library(flamekit_core STATIC ${core_sources} ${FLAMEKIT_WEB_SOURCES})
target_include_directories(flamekit_core PUBLIC src)
target_include_directories(flamekit_core SYSTEM PUBLIC ${FAST_FLOAT_INCLUDE} ${PROTOZERO_INCLUDE})
target_include_directories(flamekit_core SYSTEM PRIVATE ${RE2_INCLUDE})
if(BABELTRACE2_INCLUDE)
  target_include_directories(flamekit_core SYSTEM PRIVATE ${BABELTRACE2_INCLUDE})
endif()
target_link_libraries(flamekit_core
  PUBLIC fmt::fmt loaded_libraries tsl::robin_map Threads::Threads
  PRIVATE llvm_demangle ${RE2_LIBRARY} PkgConfig::xxhash PkgConfig::zstd LibLZMA::LibLZMA ZLIB::ZLIB
          Iconv::Iconv PkgConfig::utf8proc flamekit_platform ${CMAKE_DL_LIBS})

add_executable(flamekit ${cli_sources})
target_link_libraries(flamekit PRIVATE flamekit_core CLI11::CLI11)

# Shared, so that a program which uses it needs none of our dependencies to build.
add_library(flamekit_library SHARED ${api_sources})
target_include_directories(flamekit_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(flamekit_library PUBLIC cxx_std_20)
target_link_libraries(flamekit_library PRIVATE flamekit_core)
# Raise SOVERSION whenever a public struct changes, so that a program which was built with the old
# layout does not load this library.
set_target_properties(flamekit_library PROPERTIES OUTPUT_NAME flamekit EXPORT_NAME flamekit SOVERSION 1)

set_source_files_properties(${PROJECT_SOURCE_DIR}/src/base/release.cpp PROPERTIES
  COMPILE_DEFINITIONS FLAMEKIT_VERSION="${PROJECT_VERSION}")
foreach(target flamekit_core flamekit flamekit_library)
  compile_by_folder(${target})
  precompile_unless_release(${target})
endforeach()

include(cmake/Install.cmake)
if(NOT FLAMEKIT_PORTABLE)
  include(cmake/Preload.cmake)
endif()

if(FLAMEKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
