# Builds the C library with cargo, and installs it with both headers and a package for `find_package`.
cmake_minimum_required(VERSION 3.20)
file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/../../Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(tickwright VERSION ${version} LANGUAGES NONE)

set(TICKWRIGHT_BUILT "" CACHE PATH "A folder in which cargo has built the libraries already, such as target/release")
if(NOT TICKWRIGHT_BUILT)
  find_program(CARGO cargo REQUIRED)
  set(TICKWRIGHT_BUILT "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
  add_custom_target(libraries ALL USES_TERMINAL
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND "${CARGO}" build --locked --release -p tickwright-c --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo")
endif()

# Each platform has some of these.
foreach(name libtickwright_c.a libtickwright_c.so libtickwright_c.dylib libtickwright_c.dll.a tickwright_c.lib tickwright_c.dll.lib)
  install(FILES "${TICKWRIGHT_BUILT}/${name}" DESTINATION lib OPTIONAL)
endforeach()
install(FILES "${TICKWRIGHT_BUILT}/tickwright_c.dll" DESTINATION bin OPTIONAL)
install(DIRECTORY include DESTINATION .)
install(FILES ../../LICENSE-MIT ../../LICENSE-APACHE DESTINATION share/doc/tickwright)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tickwright-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/tickwright-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/tickwright-config-version.cmake"
  DESTINATION lib/cmake/tickwright)
