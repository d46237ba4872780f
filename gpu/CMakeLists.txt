# Only the headers are needed here: the library is loaded at run time (see opencl.h).
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)

brooksim_library(brooksim_gpu
  SOURCES
    arguments.cpp
    device.cpp
    gpu_engine.cpp
    listing.cpp
    names.cpp
    opencl.cpp
    operations.cpp
    probe.cpp
    queue.cpp
    signature.cpp
    source.cpp
  PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(brooksim_conventions SYSTEM INTERFACE ${OPENCL_HEADERS})
