"""Packs a build with Qt and the readers' libraries into a .tar.xz that runs from any folder.

Usage: bundle.py BUILD_FOLDER OUTPUT_FOLDER
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PLUGIN_FOLDER = Path("/usr/lib/x86_64-linux-gnu/qt6/plugins")
PLUGINS = [
    "iconengines/libqsvgicon.so",
    "imageformats/libqsvg.so",
    "platforminputcontexts/*.so",
    "platforms/libqoffscreen.so",
    "platforms/libqwayland-*.so",
    "platforms/libqxcb.so",
    "wayland-decoration-client/*.so",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "wayland-shell-integration/libxdg-shell.so",
    "xcbglintegrations/*.so",
]
# The graphics driver loads these too, and may need newer ones than Debian 12 has.
LEFT_TO_THE_HOST = re.compile(r"lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|z|expat|X11|X11-xcb|xcb|wayland-\w+)\.so")


def output_of(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def libraries_of(binaries: list[Path]) -> dict[str, Path]:
    found = re.findall(r"(\S+) => (/\S+)", output_of("ldd", *binaries))
    return {name: Path(path) for name, path in found if not LEFT_TO_THE_HOST.match(name)}


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, target))


def add_notices(sources: list[Path], folder: Path) -> None:
    """Debian's notice for the package of each file, the licences that those cite, and where the sources are."""
    patterns = [f"*/{path.resolve().parent.name}/{path.resolve().name}" for path in sources]
    packages = sorted({line.split(":")[0] for line in output_of("dpkg-query", "--search", *patterns).splitlines()})
    for package in packages:
        copy(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    sources_of = "${Package}: ${source:Package}=${source:Version}\n"
    (folder / "SOURCES.txt").write_text(
        "These are Debian 12's builds, changed only in where they look for each other. Any of them may be replaced.\n"
        "`apt-get source`, with the name and version after the colon, fetches the source of each.\n\n"
        + output_of("dpkg-query", "--show", f"--showformat={sources_of}", *packages)
    )


def add_dictionaries(folder: Path) -> None:
    """DCMTK reads the names and types of DICOM's tags from these."""
    for dictionary in ("dicom.dic", "private.dic"):
        copy(next(Path("/usr/share").glob(f"libdcmtk*/{dictionary}")), folder / dictionary)


def fill(root: Path, build: Path) -> None:
    output_of("cmake", "--install", build, "--prefix", root, "--strip")
    program = copy(root / "bin/texelscope", root / "libexec/texelscope")
    copy(Path(__file__).with_name("texelscope"), root / "bin/texelscope")
    (root / "libexec/qt.conf").write_text("[Paths]\nPlugins = ../lib/plugins\n")
    add_dictionaries(root / "share/texelscope")

    plugins = [path for pattern in PLUGINS for path in PLUGIN_FOLDER.glob(pattern)]
    own_plugins = list((root / "lib/texelscope").iterdir())
    libraries = libraries_of([program, *plugins, *own_plugins])
    del libraries["libjbig.so.0"]
    copy(build / "packaging/libjbig.so.0", root / "lib/libjbig.so.0")
    output_of("patchelf", "--set-rpath", "$ORIGIN/../lib", program)
    for path in own_plugins:
        output_of("patchelf", "--set-rpath", "$ORIGIN/..", path)
    for name, path in libraries.items():
        output_of("patchelf", "--set-rpath", "$ORIGIN", copy(path, root / "lib" / name))
    for path in plugins:
        output_of(
            "patchelf",
            "--set-rpath",
            "$ORIGIN/../..",
            copy(path, root / "lib/plugins" / path.relative_to(PLUGIN_FOLDER)),
        )
    add_notices([*libraries.values(), *plugins], root / "share/doc/texelscope/third-party")


def main() -> None:
    build, packages = map(Path, sys.argv[1:])
    version = output_of(build / "bin/texelscope", "--version").split()[-1]
    name = f"texelscope-{version}-linux-x86_64"
    with tempfile.TemporaryDirectory() as stage:
        fill(Path(stage, name), build)
        compressor = "--use-compress-program=xz -T0 --x86 --lzma2"
        output_of("tar", "-C", stage, "--owner=0", "--group=0", compressor, "-cf", packages / f"{name}.tar.xz", name)


if __name__ == "__main__":
    main()
