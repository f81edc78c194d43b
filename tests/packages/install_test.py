"""cmake --install and the Debian package."""

import unittest
from pathlib import Path

from consumers import PackageTest
from replica import BUILD, ROOT, SAXPY


class Install(PackageTest):
    def check_program(self, prefix: Path) -> None:
        program = prefix / "bin/lanewise"
        script = f"#include <immintrin.h>\n#include <stdint.h>\n{SAXPY}\nsaxpy(a=2, x=[1,2])\n"
        self.assertIn("y = [2, 4]", self.output(program, "repl", stdin=script))
        run = ["run", str(ROOT / "examples/saxpy.c"), "a=2", "x=[1,2]", "--cache=off"]
        self.assertEqual(self.output(program, *run), "y = [2, 4]\n")
        # So nothing can depend on the build tree, or on an installed LLVM.
        for file in prefix.rglob("*"):
            if file.is_file() and "doc" not in file.parts:
                self.assertFalse(bytes(BUILD) + b"/" in file.read_bytes(), file)
        self.assertNotIn("LLVM", self.output("ldd", program, prefix / "lib/liblanewise.so"))

    def test_a_tree_that_has_moved(self) -> None:
        folder = self.scratch()
        self.output("cmake", "--install", BUILD, "--prefix", folder / "first")
        prefix = (folder / "first").rename(folder / "second")
        self.check_program(prefix)
        self.check_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")
        flags = self.output(
            "pkg-config",
            "--cflags",
            "--libs",
            "lanewise",
            PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig",
        ).split()
        self.output("cc", ROOT / "examples/hosts/c_host.c", *flags, "-o", folder / "host")
        self.assertIn("native: 10\n", self.output(folder / "host", LD_LIBRARY_PATH=f"{prefix}/lib"))

    def test_the_debian_package(self) -> None:
        folder = self.scratch()
        self.output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        (package,) = folder.glob("lanewise_*_amd64.deb")
        depends = self.output("dpkg-deb", "--field", package, "Depends")
        for name in "libc6-dev", "libseccomp2", "libffi8", "libedit2", "libspdlog":
            self.assertIn(name, depends)
        self.assertNotRegex(depends, "llvm|clang")
        self.output("dpkg-deb", "--extract", package, folder / "root")
        self.check_program(folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
