"""Links the forward example as three kinds of user would. `project` is a copy of examples/."""

import json
import os
import shlex
import subprocess
from pathlib import Path

SOURCES = ["forward/forward.vert", "forward/forward.frag", "forward/lighting.glsl"]

CMAKE_PROJECT = f"""cmake_minimum_required(VERSION 3.20)
project(game C)
find_package(glsl-link 0.1 REQUIRED)
glsl_link_program(forward SOURCES {" ".join(SOURCES)} TARGETS spirv json DEFINES NORMAL_MAP=1)
add_executable(link c/link.c)
target_link_libraries(link glsl-link::library)
"""

BAZEL_WORKSPACE = """load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "glsl_link", remote = "file://{root}", commit = "{commit}")
load("@glsl_link//third_party:repositories.bzl", "glsl_link_dependencies", "offline_bazel_rules")
glsl_link_dependencies()
offline_bazel_rules()
"""

BAZEL_BUILD = f"""load("@glsl_link//:defs.bzl", "glsl_program")
glsl_program(
    name = "forward",
    srcs = {SOURCES},
    hdrs = ["forward/include/frame.glsl"],
    defines = ["NORMAL_MAP=1"],
    targets = ["spirv", "json"],
)
"""


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True)


def expect(condition: bool, fault: str) -> None:
    if not condition:
        raise SystemExit(f"package: {fault}")


def expect_outputs(folder: Path) -> None:
    for stage in ["vert", "frag"]:
        run(folder, "spirv-val", f"forward.{stage}.spv")
    resources = json.loads((folder / "forward.json").read_text())["resources"]
    expect("normalMap" in [resource["name"] for resource in resources], "the define was lost")


def deb(package: Path, project: Path) -> None:
    """Installs into a root of its own, so that this machine stays as it is."""
    root = project / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", f"--root={root}", "--log=/dev/null", "--force-depends,not-root,bad-path"]
    run(project, *dpkg, "--install", package)
    options = ["-o", "out/forward", "--target=spirv,json", "-DNORMAL_MAP=1"]
    run(project, root / "usr/bin/glsl-link", *options, *SOURCES)
    expect_outputs(project / "out")

    description = root / "usr/lib/pkgconfig/glsl-link.pc"
    flags = shlex.split(run(project, "pkg-config", "--cflags", "--libs", description))
    run(project, "cc", "c/link.c", "-o", "link", *flags, f"-Wl,-rpath,{root}/usr/lib")
    expect("cube.frag.spv" in run(project, "./link"), "the C example gave no module")


def cmake(tarball: Path, project: Path) -> None:
    prefix = project / "prefix"
    prefix.mkdir()
    run(prefix, "tar", "--strip-components=1", "-xzf", tarball)
    (project / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    for generator in ["Ninja", "Unix Makefiles"]:
        build = project / generator
        run(project, "cmake", "-G", generator, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
        run(build, "cmake", "--build", ".")
        expect_outputs(build)
        expect("cube.frag.spv" in run(build, "./link"), "the C example gave no module")
        expect(
            "GLSL program" not in run(build, "cmake", "--build", "."), "it links again and again"
        )
        os.utime(project / "forward/include/frame.glsl")
        expect("GLSL program" in run(build, "cmake", "--build", "."), "it misses a saved include")


def bazel(root: Path, project: Path) -> None:
    commit = run(root, "git", "rev-parse", "HEAD").strip()
    (project / "WORKSPACE").write_text(BAZEL_WORKSPACE.format(root=root, commit=commit))
    (project / "BUILD").write_text(BAZEL_BUILD)
    run(project, "bazel", "--batch", f"--output_base={project.parent}/bazel", "build", ":forward")
    expect_outputs(project / "bazel-bin")
