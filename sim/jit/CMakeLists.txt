# LLVM is linked statically, which starts about 20 ms sooner. Only its C headers are used.
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
llvm_map_components_to_libnames(llvm_libraries
  bitwriter orcjit passes ${LLVM_NATIVE_ARCH}CodeGen)

brooksim_library(brooksim_jit
  SOURCES
    arithmetic.cpp
    body.cpp
    codegen.cpp
    collisions.cpp
    compiler.cpp
    flatten_components.cpp
    fuse_passes.cpp
    gang.cpp
    ir.cpp
    jit_engine.cpp
    launch.cpp
    loads.cpp
    memory.cpp
    object_cache.cpp
    program.cpp
    progression.cpp
    reducer.cpp
    scatter_sinks.cpp
    split_blocks.cpp
    split_variables.cpp
    stack_rows.cpp
    statements.cpp
    stores.cpp
    target.cpp
    traits.cpp
    unroll_loops.cpp
    variation.cpp
    workers.cpp
  USES brooksim_runtime
  PRIVATE TBB::tbb ${llvm_libraries})
target_include_directories(brooksim_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# Dropping unused code and the libraries that only it needs (Z3) shortens every start.
target_link_options(brooksim_jit INTERFACE LINKER:--gc-sections LINKER:--as-needed)

# PoCL loads another LLVM into the same process, which must not see this one's symbols. But all must
# see those of a sanitizer's runtime.
if(NOT BROOKSIM_SANITIZE)
  target_link_options(brooksim_jit INTERFACE LINKER:--exclude-libs,ALL)
endif()
