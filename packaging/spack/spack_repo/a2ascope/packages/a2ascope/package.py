import os
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import conflicts, depends_on, license, requires, variant, version


class A2ascope(CMakePackage):
    """Records and analyses the all-to-all communication of MPI applications."""

    # The source archive, and not a clone: it holds the page and a font.
    url = f"file://{os.getcwd()}/a2ascope-0.1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")

    version("0.1.0")

    variant("mpi", default=True, description="Build the recorder; without it, profiles can only be read")

    requires("platform=linux")
    conflicts("%gcc@:11", msg="a2ascope needs GCC 12 or later")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("cli11@2.1:")
    depends_on("cpp-httplib@0.11:")
    depends_on("elfutils")
    depends_on("fmt@9: +pic")
    depends_on("freetype")
    depends_on("libpng")
    depends_on("nlohmann-json")
    depends_on("openssl")
    depends_on("scotch@7: +shared +threads")
    depends_on("xxhash@0.8:")
    depends_on("zstd")
    depends_on("mpi", when="+mpi")

    def cmake_args(self) -> List[str]:
        compiler = self.spec["mpi"].mpicc if self.spec.satisfies("+mpi") else ""
        return [self.define("A2ASCOPE_MPI_COMPILERS", compiler)]
