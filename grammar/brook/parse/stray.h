// What to say about text that is not C. Most of it comes from code pasted out of a web page.
#pragma once

#include "base/diagnostic.h"
#include "grammar/brook/preprocess/token.h"

namespace brooksim {

Diagnostic describe_stray(const Token& token);

} // namespace brooksim
