"""Makes a .deb and a tarball in out/; --check then uses them outside the checkout."""

import argparse
import gzip
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.package import check, manual

ROOT = Path(__file__).resolve().parents[2]
HERE = Path(__file__).parent
LIBRARY = "libglsl_link.so.0"
# The Debian packages whose code is inside the command or the library.
LINKED_PACKAGES = [
    "glslang-dev",
    "libspirv-cross-c-shared-dev",
    "spirv-headers",
    "spirv-tools",
    "nlohmann-json3-dev",
    "libfmt-dev",
    "libxxhash-dev",
    "libc6",
    "libstdc++6",
]
COMMON_LICENSES = ["Apache-2.0", "GPL-3", "LGPL-2.1"]
SUMMARY = "cross-stage linker and optimiser for GLSL programs"


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True, cwd=ROOT)


def pkg_config(version: str) -> str:
    return f"""prefix=${{pcfiledir}}/../..

Name: glsl-link
Description: {SUMMARY}
Version: {version}
Cflags: -I${{prefix}}/include
Libs: -L${{prefix}}/lib -lglsl_link
"""


def cmake_version(version: str) -> str:
    return f"""set(PACKAGE_VERSION {version})
if(NOT PACKAGE_FIND_VERSION OR (PACKAGE_FIND_VERSION_MAJOR EQUAL {version.split(".")[0]}
    AND PACKAGE_FIND_VERSION VERSION_LESS_EQUAL PACKAGE_VERSION))
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
"""


def debian_control(version: str) -> str:
    return f"""Package: glsl-link
Version: {version}
Architecture: amd64
Section: devel
Priority: optional
Maintainer: The glsl-link authors
Depends: libc6 (>= 2.34), libstdc++6 (>= 12)
Description: {SUMMARY}
 The command, the shared library with its C and C++ headers, and a CMake package.
"""


def write(path: Path, contents: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)


def install(prefix: Path, command: Path, library: Path, version: str) -> None:
    documents = "share/doc/glsl-link"
    copies = {
        "bin/glsl-link": command,
        f"lib/{LIBRARY}": library,
        "include/glsl_link.h": ROOT / "api/glsl_link.h",
        "include/glsl_link_c.h": ROOT / "api/glsl_link_c.h",
        "lib/cmake/glsl-link/glsl-link-config.cmake": HERE / "glsl-link-config.cmake",
        f"{documents}/copyright": ROOT / "LICENSE",
    }
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.*")]:
        copies[f"{documents}/{path.relative_to(ROOT)}"] = path
    for name in LINKED_PACKAGES:
        copies[f"{documents}/licenses/{name}"] = Path("/usr/share/doc", name, "copyright")
    for name in COMMON_LICENSES:
        copies[f"{documents}/licenses/{name}"] = Path("/usr/share/common-licenses", name)
    for name, source in copies.items():
        write(prefix / name, source.read_bytes())

    help_text = output_of(command, "--help")
    man_page = manual.man_page(help_text, version).encode()
    write(prefix / "share/man/man1/glsl-link.1.gz", gzip.compress(man_page, mtime=0))
    write(prefix / "share/bash-completion/completions/glsl-link", manual.bash_completion(help_text))
    write(prefix / "share/zsh/vendor-completions/_glsl-link", manual.zsh_completion(help_text))
    write(prefix / "lib/pkgconfig/glsl-link.pc", pkg_config(version))
    write(prefix / "lib/cmake/glsl-link/glsl-link-config-version.cmake", cmake_version(version))
    (prefix / "lib/libglsl_link.so").symlink_to(LIBRARY)
    (prefix / "bin/glsl-link").chmod(0o755)
    output_of("strip", "--strip-unneeded", prefix / "bin/glsl-link", prefix / "lib" / LIBRARY)


def make_packages(folder: Path) -> tuple[Path, Path]:
    output_of("bazel", "build", "//cli:glsl-link", f"//api:{LIBRARY}")
    command, library = ROOT / "bazel-bin/cli/glsl-link", ROOT / "bazel-bin/api" / LIBRARY
    version = output_of(command, "--version").split()[-1]
    name = f"glsl-link-{version}-linux-x86_64"
    deb, tarball = folder / f"glsl-link_{version}_amd64.deb", folder / f"{name}.tar.gz"
    folder.mkdir(parents=True, exist_ok=True)
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as scratch:
        tree, root = Path(scratch, name), Path(scratch, "root")
        install(tree, command, library, version)
        output_of(
            "tar", "--owner=0", "--group=0", "--sort=name", "-C", scratch, "-czf", tarball, name
        )
        write(root / "DEBIAN/control", debian_control(version))
        write(root / "DEBIAN/triggers", "activate-noawait ldconfig\n")
        shutil.move(tree, root / "usr")
        output_of("dpkg-deb", "--root-owner-group", "-Zgzip", "--build", root, deb)
    return deb, tarball


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "out", help="the packages' folder")
    parser.add_argument(
        "--check",
        nargs="*",
        choices=["deb", "cmake", "bazel"],
        help="by default all three; bazel builds the committed sources afresh",
    )
    arguments = parser.parse_args()
    deb, tarball = make_packages(arguments.output.resolve())
    print(deb, tarball, sep="\n")
    checks = {
        "deb": (check.deb, deb),
        "cmake": (check.cmake, tarball),
        "bazel": (check.bazel, ROOT),
    }
    for name in [] if arguments.check is None else arguments.check or checks:
        run, source = checks[name]
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch, "project")
            shutil.copytree(ROOT / "examples", project, ignore=shutil.ignore_patterns("BUILD"))
            run(source, project)
        print(f"{name}: ok")


if __name__ == "__main__":
    main()
