// Findings as the user reads them, on stderr.
#pragma once

#include "tools/sanitize/findings.h"

#include <span>

namespace brooksim {

/// One diagnostic for each.
void report_as_text(std::span<const Finding> findings);

/// One object on one line, so that it can be told from whatever else is on stderr.
void report_as_json(std::span<const Finding> findings);

} // namespace brooksim
