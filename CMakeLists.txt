cmake_minimum_required(VERSION 3.25)
project(flamekit VERSION 0.1.0 LANGUAGES CXX)

option(FLAMEKIT_TESTS "Build the tests" OFF)
option(FLAMEKIT_UNITY "Compile the files of each folder together, which is quicker" ON)
option(FLAMEKIT_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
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
endif()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${FLAMEKIT_WARNINGS_AS_ERRORS})

# Everything but the command line is the library.
glob_sources(library_sources ${PROJECT_SOURCE_DIR}/src)
glob_sources(cli_sources ${PROJECT_SOURCE_DIR}/src/cli)
list(REMOVE_ITEM library_sources ${cli_sources})

add_library(flamekit_library STATIC ${library_sources} ${FLAMEKIT_WEB_SOURCES})
set_target_properties(flamekit_library PROPERTIES OUTPUT_NAME flamekit)
target_include_directories(flamekit_library PUBLIC src)
target_include_directories(flamekit_library SYSTEM PUBLIC ${PROTOZERO_INCLUDE})
target_link_libraries(flamekit_library
  PUBLIC fmt::fmt tsl::robin_map Threads::Threads
  PRIVATE llvm_demangle PkgConfig::re2 PkgConfig::xxhash PkgConfig::zstd LibLZMA::LibLZMA ZLIB::ZLIB
          flamekit_platform ${CMAKE_DL_LIBS})
compile_by_folder(flamekit_library)

add_executable(flamekit ${cli_sources})
target_compile_definitions(flamekit PRIVATE FLAMEKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(flamekit PRIVATE flamekit_library CLI11::CLI11)
compile_by_folder(flamekit)

if(FLAMEKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
