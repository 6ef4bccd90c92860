find_package(GTest REQUIRED)

glob_sources(support_sources ${CMAKE_CURRENT_SOURCE_DIR}/fuzz)
list(FILTER support_sources EXCLUDE REGEX /fuzz/driver/)
add_library(flamekit_test_support STATIC ${support_sources} ${CMAKE_CURRENT_SOURCE_DIR}/support/support.cpp)
target_compile_definitions(flamekit_test_support PRIVATE FLAMEKIT_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(flamekit_test_support PUBLIC flamekit_core PRIVATE LibLZMA::LibLZMA)
target_include_directories(flamekit_test_support PUBLIC fuzz support)
compile_by_folder(flamekit_test_support)

glob_sources(unit_sources ${CMAKE_CURRENT_SOURCE_DIR}/unit)
# Of the copies of an inline function, the linker keeps the first, which should be the optimized one.
add_executable(flamekit_tests $<TARGET_OBJECTS:flamekit_core> ${unit_sources})
target_link_libraries(flamekit_tests PRIVATE flamekit_test_support flamekit_library GTest::gtest_main)
target_include_directories(flamekit_tests PRIVATE unit)
target_compile_definitions(flamekit_tests PRIVATE FLAMEKIT_PORTABLE=$<BOOL:${FLAMEKIT_PORTABLE}>)
compile_by_folder(flamekit_tests)

# The work is done in the library, so optimizing the tests would only slow their build.
foreach(target flamekit_test_support flamekit_tests)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

# Ninja takes this folder last, and its longest unit would then compile alone. It runs more jobs than
# there are cores, so a limit on the product's jobs starts the tests at once.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set_property(GLOBAL APPEND PROPERTY JOB_POOLS product=${cores})
set_target_properties(flamekit_core flamekit PROPERTIES JOB_POOL_COMPILE product)

# In two halves, one for each core of a small machine.
foreach(shard 0 1)
  add_test(NAME unit-${shard} COMMAND flamekit_tests --gtest_brief=1)
  set_tests_properties(unit-${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}"
                       FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]") # no unit test needs anything of the machine
endforeach()

# Apart from the unit tests, since it must see nothing but the public header.
add_executable(flamekit_first_release library/first_release.cpp)
target_link_libraries(flamekit_first_release PRIVATE flamekit_library)
add_test(NAME library-first-release COMMAND flamekit_first_release)

if(FLAMEKIT_FUZZ)
  add_executable(flamekit_fuzz fuzz/driver/main.cpp)
  target_link_libraries(flamekit_fuzz PRIVATE flamekit_test_support)
  target_link_options(flamekit_fuzz PRIVATE -fsanitize=fuzzer)
  # Every read of a runtime's reader passes through these, and their own paths are no progress.
  set_source_files_properties(fuzz/linux/altered_memory.cpp fuzz/linux/corruption.cpp
    fuzz/linux/reader_rig.cpp fuzz/linux/still_memory.cpp
    PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=fuzzer-no-link")
endif()
