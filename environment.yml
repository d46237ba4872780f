# All that brooksim needs to build, on any Linux:
#   conda env create -f environment.yml && conda activate brooksim
name: brooksim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake>=3.25
  - ninja
  - antlr>=4.13
  - antlr-cpp-runtime>=4.13
  - cli11
  - elfutils
  - fmt
  - libboost-devel
  - libmd
  - libpng
  - llvmdev>=20
  - nlohmann_json
  - opencl-headers
  - tbb-devel
  - tomlplusplus
  - zlib
  - zstd
  # For the tests. They also need the system's OpenCL driver for the CPU, such as PoCL: the current
  # PoCL of conda-forge would hold LLVM at 19.
  - catch2
  - make
  - ocl-icd
  - ocl-icd-system
  - pkg-config
  - python
