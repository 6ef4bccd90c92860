# Most of the time of a compiler or of clang-tidy goes on library headers, so the files of a folder
# are one unit, named after it. With FLAMEKIT_LARGE_UNITS, so is each folder of src/ with all below it,
# and each group of formats. That is for builds that only check: g++ inlines less in a large unit, and
# an edit would rebuild more. Private names must differ within a unit.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FLAMEKIT_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/web/k[A-Za-z]+\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    if(FLAMEKIT_LARGE_UNITS)
      string(REGEX MATCH "^src/(formats/)?[^/]+|.+" folder ${folder})
    endif()
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# clang-tidy does without them, and so finds a missing #include of one.
function(precompile_library_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <optional> <span>
    <string> <variant> <vector> <fmt/format.h> <tsl/robin_map.h>)
endfunction()
