# The peers' drivers link libraries from outside the workspace, so ../peers.py builds them.

cc_binary(
    name = "library",
    srcs = [
        "library.cc",
        "stopwatch.h",
    ],
    linkopts = ["-static"],
    tags = ["manual"],
    deps = [
        "//api",
        "//tools/corpus:request",
        "//tools/corpus:serve",
    ],
)

cc_binary(
    name = "launcher",
    srcs = [
        "launcher.cc",
        "stopwatch.h",
    ],
    linkopts = ["-static"],
    tags = ["manual"],
    deps = ["//tools/corpus:serve"],
)
