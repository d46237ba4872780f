find_package(Boost 1.74 REQUIRED COMPONENTS wave filesystem thread)
find_library(MD_LIBRARY md REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Antlr.cmake)

antlr_parser(brooksim_parser parse/Brook.g4)

brooksim_library(brooksim_grammar
  SOURCES
    check/brcc_failures.cpp
    check/calls.cpp
    check/check.cpp
    check/constants.cpp
    check/constructors.cpp
    check/context.cpp
    check/conversions.cpp
    check/expressions.cpp
    check/intrinsics.cpp
    check/places.cpp
    check/signature.cpp
    check/statements.cpp
    check/types.cpp
    diagnostic.cpp
    files.cpp
    host/beyond_c.cpp
    host/builtin_headers.cpp
    host/calls.cpp
    host/check.cpp
    host/conversions.cpp
    host/declarations.cpp
    host/declarators.cpp
    host/expressions.cpp
    host/initializers.cpp
    host/operators.cpp
    host/statements.cpp
    host/streams.cpp
    host/tree.cpp
    host/type.cpp
    module.cpp
    parse/build_code.cpp
    parse/build_declarations.cpp
    parse/classify.cpp
    parse/keywords.cpp
    parse/literals.cpp
    parse/operators.cpp
    parse/parse.cpp
    parse/split.cpp
    parse/stray.cpp
    preprocess/kernel_text.cpp
    preprocess/preprocess.cpp
    preprocess/scanner.cpp
    preprocess/sources.cpp
    source.cpp
    type.cpp
  PRIVATE brooksim_parser Boost::wave Boost::filesystem Boost::thread ${MD_LIBRARY})
