# A library that few commands need is loaded when they do: on Linux by its soname, and on macOS by
# its path, as the loader there does not search Homebrew's folders.
add_library(loaded_libraries INTERFACE)

# A file's name does not tell its soname: libsqlite3.so.3.54.1 is libsqlite3.so.0.
function(read_soname variable library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    file(STRINGS ${library} script LIMIT_COUNT 1) # a linker script, which names the library
    if(NOT script MATCHES "(lib[a-z0-9]+\\.so\\.[0-9]+)")
      message(FATAL_ERROR "${CMAKE_OBJDUMP} finds no soname in ${library}")
    endif()
  endif()
  set(${variable} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# Gives the sources the library's headers, and the name to load as FLAMEKIT_<NAME>_FILE.
function(load_on_demand name module)
  pkg_check_modules(${name} REQUIRED ${module})
  list(GET ${name}_LINK_LIBRARIES 0 library)
  if(APPLE)
    string(REGEX REPLACE ".*/(.*)\\.tbd$" "/usr/lib/\\1.dylib" file ${library}) # the SDK has only stubs
  else()
    read_soname(file ${library})
  endif()
  target_include_directories(loaded_libraries SYSTEM INTERFACE ${${name}_INCLUDE_DIRS})
  target_compile_definitions(loaded_libraries INTERFACE FLAMEKIT_${name}_FILE="${file}")
endfunction()
