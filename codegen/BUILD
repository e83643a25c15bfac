cc_library(
    name = "output",
    hdrs = ["output.h"],
    visibility = [
        "//api:__pkg__",
        "//codegen:__subpackages__",
    ],
    deps = ["//ir"],
)
