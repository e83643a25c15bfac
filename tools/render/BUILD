package(default_visibility = ["//tools:__subpackages__"])

# The driver's compiler takes nearly all of a run's time, so the harness is built to compile fast.
UNOPTIMIZED = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

cc_library(
    name = "scene",
    srcs = [
        "compare.cc",
        "scene.cc",
        "seed.cc",
        "texel_format.cc",
    ],
    hdrs = [
        "compare.h",
        "scene.h",
        "texel_format.h",
    ],
    copts = UNOPTIMIZED,
    deps = ["//third_party:fmt"],
)

cc_library(
    name = "lavapipe",
    srcs = [
        "descriptors.cc",
        "descriptors.h",
        "device.cc",
        "device.h",
        "draw.cc",
        "draw.h",
        "lavapipe.cc",
    ],
    hdrs = [
        "lavapipe.h",
        "mesa_settings.h",
    ],
    copts = UNOPTIMIZED,
    linkopts = ["-lvulkan"],
    deps = [":scene"],
)

cc_library(
    name = "serve",
    srcs = ["serve.cc"],
    hdrs = ["serve.h"],
    copts = UNOPTIMIZED,
    deps = [
        "//api",
        "//tools/corpus:request",
    ],
)

# The front end hooks into the glslang that it links, so the reference needs a copy of its own.
cc_binary(
    name = "libstock_glslang.so",
    srcs = [
        "lavapipe.h",
        "scene.h",
        "stock_glslang.cc",
        "stock_glslang.h",
        "//api:glsl_link.h",
    ],
    # glslang's inner headers must be read as its library was built.
    copts = UNOPTIMIZED + [
        "-DENABLE_HLSL",
        "-fno-rtti",
    ],
    linkopts = [
        "-Wl,--exclude-libs,ALL,-Bsymbolic,--no-undefined",
        "-lglslang",
        "-lglslang-default-resource-limits",
        "-lSPIRV",
        "-lMachineIndependent",
        "-lGenericCodeGen",
        "-lOGLCompiler",
        "-lOSDependent",
        "-lSPIRV-Tools-opt",
        "-lSPIRV-Tools",
    ],
    linkshared = True,
)

cc_library(
    name = "check",
    srcs = [
        "check.cc",
        "opengl.cc",
        "opengl.h",
        "opengl_program.cc",
        "opengl_program.h",
        "stock_glslang.h",
        "undefined.cc",
        "undefined.h",
        ":libstock_glslang.so",
    ],
    hdrs = ["check.h"],
    copts = UNOPTIMIZED,
    linkopts = [
        "-lEGL",
        "-lGL",
        "-lSPIRV-Tools-opt",
        "-lSPIRV-Tools",
    ],
    deps = [
        ":lavapipe",
        ":scene",
        ":serve",
        "//api",
        "//third_party:fmt",
    ],
)

cc_binary(
    name = "worker",
    srcs = ["worker.cc"],
    copts = UNOPTIMIZED,
    deps = [
        ":check",
        "//tools/corpus:serve",
    ],
)

cc_test(
    name = "test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":check",
        "//third_party:catch2",
    ],
)

sh_test(
    name = "programs_test",
    timeout = "long",
    srcs = ["programs_test.py"],
    data = glob(["*.py"]) + [
        ":worker",
        "//examples:programs",
        "//testdata:cases",
        "//testdata:golden.py",
        "//tools/corpus:python",
        "//tools/generate:python",
    ],
    env = {"PYTHONPATH": "."},
)

filegroup(
    name = "python",
    srcs = glob(["*.py"]),
)
