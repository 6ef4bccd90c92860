# Code that needs Linux lives in folders named `linux`, and what takes its place elsewhere in
# folders named `portable`. The runtimes serve only Linux's samplers. All other code is POSIX.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  option(FLAMEKIT_PORTABLE "Leave out what needs Linux, as on other systems" OFF)
else()
  set(FLAMEKIT_PORTABLE ON)
endif()

# Lists the sources under `folder` that this system builds.
function(glob_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cpp)
  if(FLAMEKIT_PORTABLE)
    list(FILTER sources EXCLUDE REGEX "(^|/)(linux|record/runtimes)/")
  else()
    list(FILTER sources EXCLUDE REGEX "(^|/)portable/")
  endif()
  list(TRANSFORM sources PREPEND ${folder}/)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

add_library(flamekit_platform INTERFACE)
if(NOT FLAMEKIT_PORTABLE)
  pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf libdeflate)
  target_link_libraries(flamekit_platform INTERFACE PkgConfig::elfutils)
endif()
