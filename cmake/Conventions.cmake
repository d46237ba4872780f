# What every target of ours has in common.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(BROOKSIM_WERROR "Treat warnings in our own code as errors" OFF)

set(BROOKSIM_SANITIZE "" CACHE STRING "What to give -fsanitize=, as in address,undefined")
option(BROOKSIM_FUZZ "Build the targets of tests/fuzz, with ASan and UBSan; needs clang" OFF)
if(BROOKSIM_FUZZ)
  set(BROOKSIM_SANITIZE address,undefined)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(BROOKSIM_SANITIZE)
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=${BROOKSIM_SANITIZE} -fno-sanitize-recover=all")
endif()

# Dropping unused code, and the libraries that only it needs (LLVM's Z3), shortens every start.
add_link_options(LINKER:--gc-sections,--as-needed)
# LD_LIBRARY_PATH comes before our own search path, which by conda's default it would not.
add_link_options(LINKER:--enable-new-dtags)

# Contraction would fuse a * b + c on some hosts and change the simulated bits.
add_library(brooksim_conventions INTERFACE)
target_include_directories(brooksim_conventions INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(brooksim_conventions INTERFACE
  -ffp-contract=off -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # it takes a unity build's sources for headers
  $<$<BOOL:${BROOKSIM_WERROR}>:-Werror>)
target_link_libraries(brooksim_conventions INTERFACE fmt::fmt)
