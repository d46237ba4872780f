// What the checks have found: one finding for each problem at each site, with a count.
#pragma once

#include "base/diagnostic.h"
#include "base/geometry.h"
#include "tools/sanitize/problem.h"

#include <map>
#include <mutex>
#include <optional>

namespace brooksim {

struct Site {
  Problem problem;
  std::string kernel; ///< Empty if no kernel is involved.
  Location location;
  std::string subject; ///< Tells apart two findings in one place: a stream's name, say.

  auto operator<=>(const Site&) const = default;
};

/// The first occurrence of a problem.
struct Description {
  std::string message;
  std::string hint;
  std::optional<Point> instance;
  std::vector<Note> notes;
  std::string_view unit = "time";      ///< What the count counts.
  Severity severity = Severity::Error; ///< A Note does not change the exit status.
};

struct Finding {
  Site site;
  Description first;
  std::uint64_t count = 0;
};

class Findings {
public:
  explicit Findings(SanitizerOptions options) : options_(std::move(options)) {}

  bool wants(Problem problem) const { return !options_.ignored.contains(problem); }

  /// Counts occurrences. `describe` returns a Description, and is called only for a new site.
  void add(const Site& site, std::uint64_t count, const auto& describe) {
    if (count == 0 || !wants(site.problem))
      return;
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = numbers_.try_emplace(site, all_.size());
    if (is_new)
      all_.push_back({site, describe()});
    all_[entry->second].count += count;
    if (options_.fatal.contains(site.problem))
      all_[entry->second].first.severity = Severity::Error;
  }

  /// In the order in which they were found.
  std::vector<Finding> all() const {
    const std::scoped_lock lock(mutex_);
    return all_;
  }

private:
  SanitizerOptions options_;
  mutable std::mutex mutex_; ///< A timeout asks for the findings while a kernel runs.
  std::map<Site, std::size_t> numbers_;
  std::vector<Finding> all_;
};

} // namespace brooksim
