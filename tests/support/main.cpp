#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.h"

// NOLINTNEXTLINE(bugprone-exception-escape): only a wrong option makes Catch2 throw
int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }
