cc_library(
    name = "glsl",
    hdrs = ["compile.h"],
    visibility = ["//api:__pkg__", "//ir/read:__subpackages__"],
    deps = ["//ir"],
)
