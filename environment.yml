# What building a2ascope needs, for a user without root: see docs/install.md.
name: a2ascope
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The MPI to record is the application's. If that comes from conda-forge too, add it here:
  # - openmpi
  # - mpich
  - c-compiler
  - cxx-compiler
  - binutils
  - cmake >=3.21
  - make
  - pkg-config
  - cli11 >=2.1
  - cpp-httplib
  - elfutils
  - fmt >=9
  - freetype
  - liblzma-devel
  - libpng
  - nlohmann_json
  - openssl
  - scotch >=7
  - xxhash >=0.8
  - zlib
  - zstd
  # Only for a git clone. The source archive holds the page and a font.
  - font-ttf-dejavu-sans-mono  # Despite its name, it holds DejaVu Sans.
  - nodejs >=18
