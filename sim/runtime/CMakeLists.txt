brooksim_library(brooksim_runtime
  SOURCES
    binder.cpp
    card.cpp
    engine.cpp
    family.cpp
    host_engine.cpp
    invocation.cpp
    launch.cpp
    launch_domain.cpp
    legacy.cpp
    loaded_kernel.cpp
    reduction.cpp
    reduction_plan.cpp
    runtime.cpp
    scatter_temporary.cpp
    scratch.cpp
    shape.cpp
    storage.cpp
    stream.cpp
    texture.cpp
    video_memory.cpp
    vram_file.cpp
  USES brooksim_model
  PRIVATE TBB::tbb)
