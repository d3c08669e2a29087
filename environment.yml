# Everything that the build needs, without root, on any distribution. docs/installing.md has the commands.
name: metalloid
channels:
  - conda-forge
dependencies:
  - clang=22.1
  - clangxx=22.1
  - clangdev=22.1
  - llvmdev=22.1
  - lld=22.1
  - cmake>=3.25
  - ninja
  - make
  - ccache
  - pkg-config
  - zlib
  - zstd
  - libxml2-devel
  - tbb-devel
  - openblas
  - fmt
  - cli11
  - nlohmann_json
  - pcre2
  - libpng
  - gtest
  - gmock
  - libvulkan-headers
  - libvulkan-loader
  - mesa-lavapipe
  - glslang
  - python>=3.11
  - pip
