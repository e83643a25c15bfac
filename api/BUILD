cc_library(
    name = "api",
    hdrs = ["glsl_link.h"],
    visibility = ["//visibility:public"],
)
