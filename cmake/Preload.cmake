# The library that `flamekit record --heap` preloads. It lies in the same place beside the binary in
# a build folder as in an installation.
set(preload_name libflamekit-heap.so)
set(preload_folder ${CMAKE_INSTALL_LIBDIR}/flamekit)
file(RELATIVE_PATH preload_from_binary ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/flamekit)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/record/linux/heap/preloading.cpp PROPERTIES
  COMPILE_DEFINITIONS FLAMEKIT_PRELOAD="${preload_from_binary}/${preload_name}")

add_library(flamekit_preload MODULE ${preload_sources})
target_include_directories(flamekit_preload PRIVATE src)
# It runs inside other people's programs. So it is always optimized, never sanitized, and needs
# nothing but libc. Its variables must not be allocated on a thread's first use of them, and
# AddressSanitizer finds a leak's callers by frame pointers.
target_compile_options(flamekit_preload PRIVATE
  -O2 -fno-sanitize=all -U_GLIBCXX_ASSERTIONS -fno-exceptions -fno-rtti -fno-builtin-malloc -fno-builtin-free
  -fasynchronous-unwind-tables -fno-omit-frame-pointer -fsized-deallocation -ftls-model=initial-exec)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(flamekit_preload PRIVATE -mprfchw) # older processors take it for a no-op
endif()
target_link_options(flamekit_preload PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,now,-z,defs)
target_link_libraries(flamekit_preload PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(flamekit_preload PROPERTIES
  OUTPUT_NAME flamekit-heap
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${preload_from_binary})
compile_by_folder(flamekit_preload)
add_dependencies(flamekit flamekit_preload)
install(TARGETS flamekit_preload LIBRARY DESTINATION ${preload_folder})
