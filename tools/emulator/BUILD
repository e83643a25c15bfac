cc_library(
    name = "emulator",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "worker.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    # Enough to run a corpus in minutes, at half of -O2's time to compile.
    copts = ["-O1"],
    linkopts = ["-l:libLLVM.so.22.1"],
    deps = [
        "//api",
        "//third_party:fmt",
        "//tools/render:check",
        "//tools/render:scene",
    ],
)

cc_binary(
    name = "worker",
    srcs = ["worker.cc"],
    deps = [
        ":emulator",
        "//tools/corpus:serve",
    ],
)

genrule(
    name = "llvm_code",
    testonly = True,
    srcs = ["programs/llvm_code.ll"],
    outs = ["llvm_code.o"],
    cmd = "llc-22 -mcpu=gfx1030 -mattr=+wavefrontsize64,+cumode -filetype=obj $< -o $@",
)

cc_test(
    name = "test",
    srcs = glob(["*_test.cc"]),
    data = glob(["programs/*"]) + [":llvm_code"],
    deps = [
        ":emulator",
        "//third_party:catch2",
    ],
)

sh_test(
    name = "programs_test",
    srcs = ["programs_test.py"],
    data = glob(["programs/*"]) + [
        ":worker",
        "//cli:glsl-link",
        "//examples:programs",
        "//testdata:cases",
        "//testdata:golden.py",
        "//tools/assemble:python",
        "//tools/corpus:python",
        "//tools/generate:python",
        "//tools/render:python",
    ],
    env = {"PYTHONPATH": "."},
)
