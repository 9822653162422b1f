# cmake -S . -B build -DLOOKALIVE_LIBRARY_DIR=FOLDER && cmake --build build && build/game .
cmake_minimum_required(VERSION 3.16)
project(lookalive_example C)

set(LOOKALIVE_LIBRARY_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../lib" CACHE PATH "The folder that has Lookalive's libraries")
option(LOOKALIVE_STATIC "Link the static library" OFF)

add_executable(game game.c)
set_target_properties(game PROPERTIES C_STANDARD 99)
target_include_directories(game PRIVATE ../include)
if(NOT MSVC)
  target_compile_options(game PRIVATE -Wall -Wextra -Wpedantic -Werror)
endif()

if(LOOKALIVE_STATIC)
  # The static library leaves the system's own libraries to the game.
  target_link_libraries(game PRIVATE
    "${LOOKALIVE_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}lookalive_c${CMAKE_STATIC_LIBRARY_SUFFIX}"
    "$<IF:$<PLATFORM_ID:Windows>,ws2_32;userenv;ntdll;dbghelp,m;pthread;dl>")
else()
  target_link_directories(game PRIVATE "${LOOKALIVE_LIBRARY_DIR}")
  target_link_libraries(game PRIVATE lookalive_c)
endif()
