// What `repro` prints: the report beside the simulation, then the cause and the fix.
#pragma once

#include "cli/repro/replay.h"

#include <span>

namespace brooksim::repro {

std::string to_text(const CaseResult& result);

/// One line for each case, and a count.
std::string summary_text(std::span<const CaseResult> results);

/// One line for each case.
std::string list_text(std::span<const Case> cases);

/// Each is one document, whose "format" is "brooksim-repro".
std::string to_json(std::span<const CaseResult> results);
std::string list_json(std::span<const Case> cases);

} // namespace brooksim::repro
