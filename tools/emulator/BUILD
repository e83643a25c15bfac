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
