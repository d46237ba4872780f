// `--sanitize`: runs the checks (check.h) beside a program, and reports what they find when it
// ends.
#pragma once

#include "interp/sanitize/problem.h"

#include <memory>
#include <vector>

namespace brooksim {

class Check;
class Findings;
class Probe;
class Runtime;

/// It must outlive the engine and the runtime that it watches.
class Sanitizer {
public:
  explicit Sanitizer(Problems ignored);
  ~Sanitizer();

  /// For make_reference_engine.
  std::vector<Probe*> probes() const;
  /// The runtime is that engine's, and has RuntimeOptions::mark_hazards.
  void observe(Runtime& runtime) const;

  /// Whether any finding is more than a note.
  bool found_errors() const;

  /// Writes the findings to stderr: nothing if there are none, unless it is as JSON. Any thread may
  /// call it, at any time.
  void report(bool json) const;

private:
  std::unique_ptr<Findings> findings_;
  std::vector<std::unique_ptr<Check>> checks_;
};

} // namespace brooksim
