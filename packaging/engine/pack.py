"""Packs a build's engine into one wheel, with its libraries and a binding for each of some Pythons.

Usage: pack.py BUILD_FOLDER OUTPUT_FOLDER PYTHON...

Run it with a Python that has the packages of requirements.txt. A binding for 3.12 also serves every later version.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).absolute().parent
sys.path.append(str(HERE.parent / "portable"))
from bundle import add_dictionaries, add_notices, copy, libraries_of, output_of  # noqa: E402

METADATA = """\
Metadata-Version: 2.1
Name: texelscope-engine
Version: {version}
Summary: The compiled half of the package texelscope
License: MIT
Requires-Python: >=3.10
Requires-Dist: texelscope=={version}
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: texelscope\nRoot-Is-Purelib: false\nTag: cp310-abi3-linux_x86_64\n"
# OpenColorIO's plug-in is left out, since only the program's views use it.
PLUGINS = ["avif.so", "http.so", "jxl.so", "jxr", "vdb.so"]


def run_module(*words: object, library_folder: Path | None = None) -> str:
    environment = os.environ | ({"LD_LIBRARY_PATH": str(library_folder)} if library_folder else {})
    return subprocess.check_output([sys.executable, "-m", *map(str, words)], env=environment, text=True).strip()


def binding_for(python: str, engine: Path, folder: Path) -> Path:
    options = [f"-DPython_EXECUTABLE={python}", f"-DENGINE_LIBRARY={engine}", "-DCMAKE_BUILD_TYPE=Release"]
    options.append(f"-Dnanobind_ROOT={run_module('nanobind', '--cmake_dir')}")
    output_of("cmake", "-G", "Ninja", "-S", HERE / "binding", "-B", folder, *options)
    output_of("cmake", "--build", folder)
    return next(folder.glob("_native.*.so"))


def fill(package: Path, build: Path, pythons: list[str]) -> list[Path]:
    """Returns the binaries."""
    shutil.copytree(HERE / "texelscope_engine", package, ignore=shutil.ignore_patterns("__pycache__"))
    add_dictionaries(package)
    engine = copy(
        build / "python/texelscope_engine/lib/libtexelscope-engine.so", package / "lib/libtexelscope-engine.so"
    )
    binaries = [engine, *(copy(build / "lib/texelscope" / name, package / "lib/texelscope" / name) for name in PLUGINS)]
    for python in pythons:
        with tempfile.TemporaryDirectory() as folder:
            binding = binding_for(python, engine, Path(folder))
            binaries.append(copy(binding, package / binding.name))
            output_of("patchelf", "--set-rpath", "$ORIGIN/lib", binaries[-1])
    output_of("strip", *binaries)
    return binaries


def repack(wheel: Path, packages: Path) -> None:
    """Has the libraries look for each other in their own folder. auditwheel leaves Debian's search paths in some."""
    run_module("wheel", "unpack", wheel, "--dest", wheel.parent)
    libraries = next(wheel.parent.glob("*/texelscope_engine.libs"))
    for library in libraries.iterdir():
        output_of("patchelf", "--set-rpath", "$ORIGIN", library)
    run_module("wheel", "pack", libraries.parent, "--dest-dir", packages)


def main() -> None:
    build, packages = (Path(word).absolute() for word in sys.argv[1:3])
    version = output_of(build / "bin/texelscope", "--version").split()[-1]
    with tempfile.TemporaryDirectory() as stage:
        root = Path(stage, "root")
        libraries = libraries_of(fill(root / "texelscope_engine", build, sys.argv[3:]))
        del libraries["libjbig.so.0"], libraries["libtexelscope-engine.so"]
        about = root / f"texelscope_engine-{version}.dist-info"
        output_of("cmake", "--install", build, "--prefix", Path(stage, "installed"))
        manual = shutil.ignore_patterns("docs", "examples", "*.md")
        shutil.copytree(Path(stage, "installed/share/doc/texelscope"), about / "licenses", ignore=manual)
        add_notices(list(libraries.values()), about / "licenses/libraries")
        copy(
            next(Path(run_module("nanobind", "--cmake_dir")).parent.parent.glob("nanobind-*/licenses/LICENSE")),
            about / "licenses/nanobind.txt",
        )
        (about / "METADATA").write_text(METADATA.format(version=version))
        (about / "WHEEL").write_text(WHEEL)
        run_module("wheel", "pack", root, "--dest-dir", stage)
        # auditwheel gives each library a name of its own, so none meets another package's build of it. It finds the
        # stand-in for libjbig first.
        plain = next(Path(stage).glob("*.whl"))
        repair = [
            "auditwheel",
            "repair",
            plain,
            "--wheel-dir",
            Path(stage, "repaired"),
            "--exclude",
            "libtexelscope-engine.so",
        ]
        run_module(*repair, library_folder=build / "packaging")
        repack(next(Path(stage, "repaired").glob("*.whl")), packages)


if __name__ == "__main__":
    main()
