"""Finds the tools that glsl-link is compared with, and builds their drivers."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.corpus.programs import ROOT, Program
from tools.corpus.spirv import Module, complaint_about
from tools.corpus.worker import Worker, WorkerDied

PACKAGES = ("glslang=16.6", "spirv-tools=2026.4", "mesalib=26.2")
LARGE_PROGRAM_INSTRUCTIONS = 2000  # As glslang emits them.
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "glsl-link"
DRIVERS = ROOT / "tools/bench/drivers"
SPIRV_CROSS = [f"-l:libspirv-cross-{it}.a" for it in ("reflect", "msl", "hlsl", "glsl", "core")]
GLSLANG = ["-lglslang", "-lglslang-default-resource-limits", "-lSPIRV-Tools-opt", "-lSPIRV-Tools"]
MESA_SETTINGS = {
    "MESA_SHADER_CACHE_DISABLE": "true",
    "LIBGL_ALWAYS_SOFTWARE": "true",
    "VK_LOADER_DRIVERS_SELECT": "*radeon*",
    "RADV_FORCE_FAMILY": "navi21",
    "RADV_DEBUG": "nocache,nonggc",  # glsl-link emits no culling code either.
}


def add_peers_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peers",
        type=Path,
        default=os.environ.get("GLSL_LINK_PEERS", CACHE / "peers"),
        metavar="FOLDER",
        help=f"a conda prefix with {', '.join(PACKAGES)}; installed if it is not there",
    )


def mesa_in(prefix: Path) -> dict[str, str]:
    """The environment in which OpenGL and lavapipe come from a conda prefix."""
    prefix = prefix.resolve()
    return {
        "__EGL_VENDOR_LIBRARY_DIRS": str(prefix / "share/glvnd/egl_vendor.d"),
        "VK_ICD_FILENAMES": str(prefix / "share/vulkan/icd.d/lvp_icd.x86_64.json"),
        "LD_LIBRARY_PATH": str(prefix / "lib"),
    }


class Peers:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.glslang = self.folder / "bin/glslang"
        if self.glslang.exists():
            return
        if not shutil.which("micromamba"):
            sys.exit(f"error: give --peers a folder with {', '.join(PACKAGES)}, or get micromamba")
        print(f"installing {', '.join(PACKAGES)} from conda-forge in {folder}", file=sys.stderr)
        create = ["micromamba", "create", "-q", "-y", "-p", str(folder), "-c", "conda-forge"]
        subprocess.run([*create, *PACKAGES], stdin=subprocess.DEVNULL, check=True)

    def khronos(self) -> Worker:
        libraries = [*GLSLANG, *SPIRV_CROSS, "-lvulkan"]
        return Worker([self._build(["khronos.cc", "radv.cc"], libraries)], MESA_SETTINGS)

    def mesa(self) -> Worker:
        driver = self._build(["mesa.cc"], ["-lEGL", "-lGL"])
        return Worker([driver], MESA_SETTINGS | mesa_in(self.folder))

    def versions(self) -> str:
        def version(command: str, word: int) -> str:
            asking: list[str | Path] = [self.folder / command, "--version"]
            text = subprocess.check_output(asking, stderr=subprocess.STDOUT, text=True)
            return text.split()[word].rpartition(":")[2]

        with self.khronos() as khronos, self.mesa() as mesa:
            radv, opengl = (worker.ask(["--version"])[0].split()[-1] for worker in (khronos, mesa))
        return (
            f"glslang {version('bin/glslang', 2)}, SPIRV-Tools {version('bin/spirv-opt', 1)}, "
            f"Mesa {opengl} for OpenGL and {radv} for RADV"
        )

    def _build(self, names: list[str], libraries: list[str]) -> Path:
        sources = [*(DRIVERS / name for name in names), ROOT / "tools/corpus/serve.cc"]
        inputs = b"".join(file.read_bytes() for file in sources + sorted(DRIVERS.glob("*.h")))
        driver = CACHE / "drivers" / hashlib.sha256(inputs + bytes(self.folder)).hexdigest()[:16]
        if not driver.exists():
            driver.parent.mkdir(parents=True, exist_ok=True)
            flags = ["-std=c++20", "-O1", f"-I{ROOT}", f"-I{self.folder}/include"]
            flags += [f"-L{self.folder}/lib", f"-Wl,-rpath,{self.folder}/lib"]
            subprocess.run(["g++", *flags, *sources, *libraries, "-o", driver], check=True)
        return driver


def instructions_in(folder: Path) -> int | None:
    """Of the modules in the folder. None unless there are some, and all are valid."""
    files = list(folder.glob("*.spv"))
    if not files or any(complaint_about(file, "vulkan1.2") for file in files):
        return None
    return sum(Module(file).body_instructions for file in files)


def peer_instructions(khronos: Worker, program: Program, level: str) -> int | None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            khronos.ask([level, f"-o{folder}/p", *program.arguments()])
        except WorkerDied:
            return None
        return instructions_in(Path(folder))
