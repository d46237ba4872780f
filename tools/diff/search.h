// `diff --against --search`: looks for the options under which a program prints a recording.
//
// This is only the plan. Whoever calls it runs the program, and says how near each run came.
#pragma once

#include "sim/lower/profile.h"

#include <map>

namespace brooksim::diff {

/// What is changed in the options that the user gave.
struct Guess {
  const Sdk* sdk = nullptr;
  bool weak_types = false;
  const Chip* chip = nullptr;
  std::map<Quirk, bool> switches;
  std::optional<std::uint32_t> seed; ///< Of `--arith varied`.
  bool is_exact = false;             ///< `--arith exact`

  /// As on a command line.
  std::vector<std::string> words() const;
  Profile applied_to(Profile given) const;
};

/// The cells that differ from the recording; nothing if the program was refused or stopped.
using Distance = std::optional<std::size_t>;

struct SearchResult {
  Guess nearest;
  Distance distance;
  std::vector<Quirk> quirks; ///< Those that it needs.
};

class Trials {
public:
  virtual ~Trials() = default;

  virtual Distance run(const Guess& guess) = 0;
  /// Once it says no, the search ends with what it has.
  virtual bool may_go_on() const = 0;
};

/// `start` is how far the given options are. Quirks that they switch by name stay as they are.
SearchResult search(const Profile& given, Distance start, Trials& trials);

} // namespace brooksim::diff
