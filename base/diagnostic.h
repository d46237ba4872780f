// How every part of brooksim tells the user about a problem: the place, the cause, what to try.
#pragma once

#include "base/source.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace brooksim {

enum class Severity { Note, Warning, Error };

struct Note {
  Location location;
  std::string message;
};

/// The end of a hint that names options which lift an error. It is kept apart, since whoever knows
/// the whole file may have to withdraw it: see session/offers.h.
struct Offer {
  std::string options; ///< As in BROOKSIM_OPTIONS: "--sdk default".
  std::string wording; ///< ", or leave out --sdk"
};

struct Diagnostic {
  Severity severity = Severity::Error;
  Location location;
  std::string message;
  std::string hint; ///< What to do instead; may be empty.
  std::vector<Note> notes;
  Offer offer;

  std::string whole_hint() const { return hint + offer.wording; }
};

using Diagnostics = std::vector<Diagnostic>;

bool has_errors(const Diagnostics& diagnostics);

/// `file:line:col: error: message`, then the source line, a caret, the notes and the hint.
std::string render(const Diagnostic& diagnostic, bool colour = false);

/// From now on each report is a line of JSON. Like stderr itself, this is the whole process's.
void switch_reports_to_json();
bool reports_are_json();

/// Writes someone else's text to stderr, such as a compiler's errors: as it is, or in JSON as a
/// note.
void relay(const std::string& text);

/// Writes to stderr, in colour on a terminal, after whatever the program has put on stdout.
void report(const Diagnostic& diagnostic);

/// Thrown when brooksim refuses or stops a program. It is rendered at once, so it may outlive the
/// source files that it speaks of.
class Error : public std::runtime_error {
public:
  explicit Error(const Diagnostic& diagnostic);
  explicit Error(std::string message, std::string hint = {});
  Error(Location location, std::string message, std::string hint = {});

  /// `what()` with a terminal's colours.
  const char* coloured() const noexcept { return details_->coloured.c_str(); }
  const char* json_line() const noexcept { return details_->json_line.c_str(); }
  /// Unlike the text, its locations last only as long as their files.
  const Diagnostic& diagnostic() const noexcept { return details_->diagnostic; }

private:
  struct Details {
    Diagnostic diagnostic;
    std::string coloured, json_line;
  };
  std::shared_ptr<const Details> details_; ///< Shared, since copying an exception must not throw.
};

/// Writes the error to stderr, as `report` does a diagnostic.
void report(const Error& error);

} // namespace brooksim
