// Diagnostics as JSON.
#pragma once

#include "base/diagnostic.h"

#include <nlohmann/json_fwd.hpp>

namespace brooksim {

/// `severity`, `message`, `hint`, `notes` and, if it has a place, `file`, `line` and `column`.
nlohmann::ordered_json to_json_object(const Diagnostic& diagnostic);

/// That, as a document of its own on one line.
std::string to_json_line(const Diagnostic& diagnostic);

} // namespace brooksim
