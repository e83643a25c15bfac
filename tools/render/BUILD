cc_library(
    name = "scene",
    hdrs = [
        "compare.h",
        "scene.h",
    ],
    visibility = ["//tools:__subpackages__"],
)
