"""The functions of glslang that ours replace. hook.h says how.

Each entry is our name for one, and its symbol. `nm` lists the symbols of libMachineIndependent.a
and libSPIRV.a. Only a call from another object file can be hooked, so `nm` must show a `U` too.
"""

_STRING = "NSt7__cxx1112basic_stringIcSt11char_traitsIcENS_14pool_allocatorIcEEEE"
_BUILDER = "_ZN3spv7Builder"
_PARSER = "_ZN7glslang13TParseContext"
_TREE = "_ZN7glslang13TIntermediate"
_VERSIONS = "_ZN7glslang14TParseVersions"
_AT = "ERKNS_10TSourceLocE"  # A first parameter that is a location.

_HOOKS = {
    # parse/scanner.cc
    "NextToken": "_Z5yylexP7YYSTYPERN7glslang13TParseContextE",

    # parse/syntax_errors.cc
    "ParserError": _PARSER + "11parserErrorEPKc",

    # parse/features.cc
    "ProfileRequires": _VERSIONS + "15profileRequires" + _AT + "iiPKcS5_",
    "ProfileRequiresAny": _VERSIONS + "15profileRequires" + _AT + "iiiPKPKcS5_",

    # parse/declaration_hooks.cc
    "ArraySizeCheck": _PARSER + "14arraySizeCheck" + _AT + "PNS_12TIntermTypedERNS_10TArraySizeEPKc",
    "DeclareBlock": _PARSER + "12declareBlock" + _AT + "RNS_7TVectorINS_8TTypeLocEEEPK" + _STRING + "PNS_11TArraySizesE",
    "DeclareVariable": _PARSER + "15declareVariable" + _AT + "R" + _STRING + "RKNS_11TPublicTypeEPNS_11TArraySizesEPNS_12TIntermTypedE",
    "HandleFunctionDeclarator": _PARSER + "24handleFunctionDeclarator" + _AT + "RNS_9TFunctionEb",
    "StructArrayCheck": _PARSER + "16structArrayCheck" + _AT + "RKNS_5TTypeE",
    "UpdateStandaloneQualifierDefaults": _PARSER + "33updateStandaloneQualifierDefaults" + _AT + "RKNS_11TPublicTypeE",

    # parse/expression_hooks.cc
    "AddAssign": _PARSER + "9addAssign" + _AT + "NS_9TOperatorEPNS_12TIntermTypedES6_",
    "AddComma": _TREE + "8addCommaEPNS_12TIntermTypedES2_RKNS_10TSourceLocE",
    "AddSelection": _TREE + "12addSelectionEPNS_12TIntermTypedES2_S2_RKNS_10TSourceLocE",
    "AddToCallGraph": _TREE + "14addToCallGraphER9TInfoSinkRK" + _STRING + "SB_",
    "HandleBinaryMath": _PARSER + "16handleBinaryMath" + _AT + "PKcNS_9TOperatorEPNS_12TIntermTypedES8_",
    "HandleBracketDereference": _PARSER + "24handleBracketDereference" + _AT + "PNS_12TIntermTypedES5_",
    "HandleDotDereference": _PARSER + "20handleDotDereference" + _AT + "PNS_12TIntermTypedERK" + _STRING,
    "HandleFunctionCall": _PARSER + "18handleFunctionCall" + _AT + "PNS_9TFunctionEP11TIntermNode",
    "WrapupSwitchSubsequence": _PARSER + "23wrapupSwitchSubsequenceEPNS_16TIntermAggregateEP11TIntermNode",

    # parse/intrinsics.cc
    "MakeSpirvRequirement": _PARSER + "20makeSpirvRequirement" + _AT + "RK" + _STRING + "PKNS_16TIntermAggregateESF_",

    # repair/array_types.cc
    "MakeArrayType": _BUILDER + "13makeArrayTypeEjji",

    # repair/constant_index.cc
    "MakeComposite": _BUILDER + "21makeCompositeConstantEjRKSt6vectorIjSaIjEEb",
    "MakeDouble": _BUILDER + "18makeDoubleConstantEdb",
    "MakeFloat": _BUILDER + "17makeFloatConstantEfb",
    "MakeInt": _BUILDER + "15makeIntConstantEjjb",
    "MakeInt64": _BUILDER + "17makeInt64ConstantEjyb",
}

HOOK_LINKOPTS = ["-Wl,--wrap=" + symbol for symbol in _HOOKS.values()]

HOOK_MACROS = "".join(['#define GLSL_LINK_SYMBOL_%s "%s"\n' % hook for hook in _HOOKS.items()])
