genrule(
    name = "grammar",
    srcs = [
        "generate_grammar.py",
        "@spirv_grammar//:spirv.core.grammar.json",
        "@spirv_grammar//:extinst.glsl.std.450.grammar.json",
    ],
    outs = [
        "grammar.h",
        "grammar.cc",
    ],
    cmd = "python3 $(SRCS) $(OUTS)",
)

cc_library(
    name = "ir",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ) + ["grammar.cc"],
    hdrs = glob(["*.h"]) + ["grammar.h"],
    visibility = [
        "//api:__pkg__",
        "//codegen:__subpackages__",
        "//ir:__subpackages__",
        "//linker:__subpackages__",
        "//lowering:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = ["//third_party:fmt"],
)

# For the generator of the built-ins, which needs no code from here.
exports_files(
    [
        "limit_table.h",
        "source.h",
    ],
    visibility = ["//ir/read/glsl:__pkg__"],
)

cc_test(
    name = "test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":ir",
        "//ir/testing",
        "//third_party:catch2",
    ],
)
