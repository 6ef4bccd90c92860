# Builds that check themselves as they run. `./dev test` and `./dev fuzz` use them.
set(FLAMEKIT_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")
option(FLAMEKIT_FUZZ "Build the fuzzer, which needs clang" OFF)

if(FLAMEKIT_SANITIZERS)
  add_compile_options(-fsanitize=${FLAMEKIT_SANITIZERS} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${FLAMEKIT_SANITIZERS})
  # An index past a container's size is often still inside its memory, where ASan sees nothing.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()
if(FLAMEKIT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(FLAMEKIT_SANITIZERS MATCHES address)
  # The tests take longer to compile than to run.
  add_compile_options(-fsanitize-address-outline-instrumentation
                      -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-exemptions.txt)
endif()
