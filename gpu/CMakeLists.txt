# Only the headers are needed here: the library is loaded at run time (see opencl.h).
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)

brooksim_library(brooksim_gpu
  SOURCES
    device.cpp
    gpu_engine.cpp
    opencl.cpp
    operations.cpp
    queue.cpp
    source.cpp
    strides.cpp
  USES brooksim_runtime
  PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(brooksim_gpu SYSTEM PUBLIC ${OPENCL_HEADERS})
