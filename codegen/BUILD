cc_library(
    name = "output",
    hdrs = [
        "cxx_keywords.h",
        "output.h",
        "refuse.h",
    ],
    visibility = [
        "//api:__pkg__",
        "//codegen:__subpackages__",
    ],
    deps = [
        "//ir",
        "//third_party:fmt",
    ],
)
