# Most of the time of a compiler or of clang-tidy goes on library headers, so the files of a folder
# are one unit, named after it. With FLAMEKIT_LARGE_UNITS, so is each folder of src/ with all below it,
# but for the largest groups of formats. That saves a quarter of a build's time, but an edit
# rebuilds more. Private names must differ within a unit.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FLAMEKIT_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/web/k[A-Za-z]+\\.cpp$|TARGET_OBJECTS")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    if(FLAMEKIT_LARGE_UNITS)
      string(REGEX MATCH "^src/(formats/(interchange|perf|runtimes|shared|traces)|[^/]+)|.+" folder ${folder})
    endif()
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Not in a release build, so that one build still finds a missing #include of a library. g++ 12 also
# forgets which warnings a precompiled header has turned off, and its optimizer then gives false ones.
function(precompile_unless_release target)
  if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <cmath> <filesystem> <functional> <map> <memory> <optional> <span> <string> <vector>
      <fmt/format.h> <tsl/robin_map.h>)
  endif()
endfunction()
