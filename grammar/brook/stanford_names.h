// The names that Stanford's Brook gave every program, and Brook+ dropped: `fixed4`, `brmalloc`, ...
//
// They cannot be keywords, nor be declared in every file. A later program may have a `fixed` of its
// own, or mean C++'s `std::fixed`. So a file gets those that it uses and does not declare, which is
// judged by the look of its tokens, since its host code need not parse.
#pragma once

#include "base/numeric.h"
#include "grammar/brook/preprocess/token.h"

#include <map>
#include <optional>

namespace brooksim {

/// With the place where each is first used.
using StanfordNames = std::map<std::string_view, Location>;

StanfordNames find_stanford_names(Tokens tokens);

/// The type that `fixed4` or `shortfixed` names.
std::optional<Numeric> fixed_named(std::string_view word);

} // namespace brooksim
