// `--sanitize`: runs the checks (check.h) beside a program, and reports what they find when it
// ends.
#pragma once

#include "tools/sanitize/problem.h"

#include <memory>
#include <vector>

namespace brooksim {

class Check;
class Device;
class Findings;
class Probe;
class Runtime;

/// It must outlive the engine, device and runtime that it watches.
class Sanitizer {
public:
  explicit Sanitizer(SanitizerOptions options);
  ~Sanitizer();

  /// For make_reference_engine.
  std::vector<Probe*> probes() const;
  /// The device is that engine's.
  void observe(Device& device) const;
  /// The runtime has RuntimeOptions::mark_hazards.
  void observe(Runtime& runtime) const;

  /// Whether any finding is more than a note.
  bool found_errors() const;

  /// For a program that came to its end. Says so, if nothing was found.
  void report_if_clean() const;

  /// Writes the findings to stderr: nothing if there are none, unless it is as JSON. Any thread may
  /// call it, at any time.
  void report(bool json) const;

private:
  std::unique_ptr<Findings> findings_;
  std::vector<std::unique_ptr<Check>> checks_;
};

} // namespace brooksim
