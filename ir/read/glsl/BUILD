# Debian's glslang has no type information, so a class that extends one of its own can have none.
GLSLANG_COPTS = ["-fno-rtti"]

GLSLANG_LIBRARIES = [
    "-lMachineIndependent",
    "-lOSDependent",
    "-lpthread",
]

POOL_STRING = "NSt7__cxx1112basic_stringIcSt11char_traitsIcENS_14pool_allocatorIcEEEE"

# The calls between glslang's own objects that come to us instead: see hook.h.
HOOKS = [
    "_Z5yylexP7YYSTYPERN7glslang13TParseContextE",
    "_ZN7glslang13TIntermediate14addToCallGraphER9TInfoSinkRK" + POOL_STRING + "SB_",
] + ["_ZN7glslang13TParseContext" + member for member in [
    "11parserErrorEPKc",
    "12declareBlockERKNS_10TSourceLocERNS_7TVectorINS_8TTypeLocEEEPK" + POOL_STRING + "PNS_11TArraySizesE",
    "15declareVariableERKNS_10TSourceLocER" + POOL_STRING + "RKNS_11TPublicTypeEPNS_11TArraySizesEPNS_12TIntermTypedE",
    "16structArrayCheckERKNS_10TSourceLocERKNS_5TTypeE",
    "16handleBinaryMathERKNS_10TSourceLocEPKcNS_9TOperatorEPNS_12TIntermTypedES8_",
    "18handleFunctionCallERKNS_10TSourceLocEPNS_9TFunctionEP11TIntermNode",
    "20handleDotDereferenceERKNS_10TSourceLocEPNS_12TIntermTypedERK" + POOL_STRING,
    "24handleFunctionDeclaratorERKNS_10TSourceLocERNS_9TFunctionEb",
    "24handleBracketDereferenceERKNS_10TSourceLocEPNS_12TIntermTypedES5_",
    "23wrapupSwitchSubsequenceEPNS_16TIntermAggregateEP11TIntermNode",
    "33updateStandaloneQualifierDefaultsERKNS_10TSourceLocERKNS_11TPublicTypeE",
]] + ["_ZN3spv7Builder" + member for member in [
    "15makeIntConstantEjjb",
    "17makeFloatConstantEfb",
    "17makeInt64ConstantEjyb",
    "18makeDoubleConstantEdb",
    "21makeCompositeConstantEjRKSt6vectorIjSaIjEEb",
]]

GENERATOR_SOURCES = [
    "generate_built_ins.cc",
    "missing_built_ins.cc",
    "missing_built_ins.h",
]

cc_binary(
    name = "generate_built_ins",
    srcs = GENERATOR_SOURCES + [
        "built_in_table.h",
        "glslang.h",
        "//ir:limit_table.h",
        "//ir:source.h",
    ],
    # Another workspace builds this without our .bazelrc, and no transition reaches a tool.
    copts = GLSLANG_COPTS + [
        "-O1",
        "-std=c++20",
    ],
    linkopts = GLSLANG_LIBRARIES,
)

genrule(
    name = "built_in_table",
    outs = ["built_in_table.cc"],
    cmd = "$(location :generate_built_ins) $@",
    tools = [":generate_built_ins"],
)

cc_library(
    name = "glsl",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = GENERATOR_SOURCES + [
            "*_test.cc",
            "compile.h",
        ],
    ) + ["built_in_table.cc"],
    hdrs = ["compile.h"],
    copts = GLSLANG_COPTS,
    linkopts = ["-Wl,--wrap=" + symbol for symbol in HOOKS] + ["-lSPIRV"] + GLSLANG_LIBRARIES,
    visibility = [
        "//api:__pkg__",
        "//ir/read:__subpackages__",
    ],
    deps = [
        "//ir",
        "//ir/read/spirv",
        "//third_party:fmt",
    ],
    # Only glslang's libraries, which come later, refer to the hooks.
    alwayslink = True,
)

cc_test(
    name = "test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":glsl",
        "//ir",
        "//third_party:catch2",
        "//third_party:fmt",
    ],
)
