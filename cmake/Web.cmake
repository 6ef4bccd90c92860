# Bundles web/src with esbuild, and turns the bundles into C++ sources: FLAMEKIT_WEB_SOURCES.
# The source archive brings the bundles along, and so needs no Node.
set(prebuilt ${PROJECT_SOURCE_DIR}/web/prebuilt)

if(NOT EXISTS ${prebuilt})
  find_program(NPM npm REQUIRED)

  set(lock_file ${PROJECT_SOURCE_DIR}/package-lock.json)
  set(installed_mark ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lock_file})
  if(NOT ${installed_mark} IS_NEWER_THAN ${lock_file} OR NOT EXISTS ${installed_mark})
    message(STATUS "Installing the npm packages of package-lock.json into node_modules")
    execute_process(COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
                    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()

file(GLOB_RECURSE web_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/src/*)

# Defines flamekit::web_assets::<constant> as the bundle that starts at web/src/<entry>.
# Further arguments go to esbuild.
function(embed_web_asset constant entry)
  set(bundle ${PROJECT_BINARY_DIR}/web/${constant}.bundle)
  set(source ${PROJECT_BINARY_DIR}/web/${constant}.cpp)
  set(embedder ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  if(EXISTS ${prebuilt})
    set(make_bundle ${CMAKE_COMMAND} -E copy ${prebuilt}/${constant}.bundle ${bundle})
  else()
    set(make_bundle ${PROJECT_SOURCE_DIR}/node_modules/.bin/esbuild ${PROJECT_SOURCE_DIR}/web/src/${entry}
        --bundle --minify --target=es2020 --log-level=warning --legal-comments=none --outfile=${bundle} ${ARGN})
  endif()
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${make_bundle}
    COMMAND ${CMAKE_COMMAND} -D constant=${constant} -D bundle=${bundle} -D source=${source} -P ${embedder}
    DEPENDS ${web_files} ${embedder} ${lock_file}
    COMMENT "Bundling web/src/${entry}"
    VERBATIM)
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  set(FLAMEKIT_WEB_SOURCES ${FLAMEKIT_WEB_SOURCES} ${source} PARENT_SCOPE)
endfunction()

embed_web_asset(kSvgScript svg/main.ts)
embed_web_asset(kSvgControlsStyle svg/controls.css)
embed_web_asset(kViewerScript viewer/main.tsx
  --tsconfig=${PROJECT_SOURCE_DIR}/web/tsconfig.bundle.json --inject:${PROJECT_SOURCE_DIR}/web/src/viewer/jsx.ts)
embed_web_asset(kViewerStyle viewer/styles/all.css)
