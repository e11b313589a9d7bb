# A project of a user's, which `.ci/bindings` copies out of the checkout with the manual's quick starts.
cmake_minimum_required(VERSION 3.20)
project(proofs C CXX)
find_package(tickwright 0.2 REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

function(program name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tickwright::${library})
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

program(quick_c quick.c static)
program(border border.c shared)
program(reissue_c reissue.c shared)
program(churn churn.c shared -O2)
# As Unreal compiles.
program(quick_cpp quick.cpp shared -fno-exceptions -fno-rtti)
program(reissue_cpp reissue.cpp shared -fno-exceptions -fno-rtti)
program(tour tour.cpp shared)
