package(default_visibility = ["//tools:__subpackages__"])

cc_library(
    name = "serve",
    srcs = ["serve.cc"],
    hdrs = ["serve.h"],
)

cc_library(
    name = "request",
    srcs = ["request.cc"],
    hdrs = ["request.h"],
    deps = [
        ":serve",
        "//api",
    ],
)

filegroup(
    name = "python",
    srcs = glob(["*.py"]),
)
