// Why a value is undefined, and how to tell the user.
//
// A taint's cause is a number given out here. Memory that nothing wrote is *blank*, and its cause
// says where it came from. When a kernel loads a blank or reads an unassigned variable, the value
// gets a cause that names that place, and keeps it through every later kernel and copy.
#pragma once

#include "sim/device/observer.h"
#include "tools/sanitize/findings.h"
#include "tools/sanitize/shadow.h"

namespace brooksim {

/// How an undefined value came to matter.
struct Effect {
  Location location;
  std::string_view text;
  std::uint64_t count = 1;
  std::string_view unit = "time";
};

class Causes {
public:
  explicit Causes(Findings& findings);

  std::uint32_t blank_resource(const AllocationEvent& event);
  static constexpr std::uint32_t blank_shared_memory = 1;

  bool is_blank(std::uint32_t cause) const { return std::holds_alternative<Blank>(causes_[cause]); }

  // These give no_cause if the problem is switched off.
  std::uint32_t loaded(std::uint32_t blank, const core::Stmt& load, const Shadow& shadow,
                       const Dispatch& dispatch);
  std::uint32_t read(core::Variable variable, const core::Stmt& read, const Dispatch& dispatch);

  /// Whether the cause is the load of a stream in which nothing at all was written.
  bool is_from_unwritten_stream(std::uint32_t cause) const;

  /// Adds the finding for a value that is not blank.
  void report(const Taint& taint, const Effect& effect);
  /// Adds the finding for blank elements that the host reads.
  void report_blank(std::uint32_t blank, const Shadow& shadow, const TransferEvent& event,
                    std::uint64_t count);

private:
  struct Blank {
    Note origin;
  };

  struct Source {
    Site site;
    Description description;
    std::string array; ///< What was loaded, if anything was,
    Extent extent{};   ///< and its size.
    bool whole_stream = false;
  };

  std::uint32_t add(std::variant<Blank, Source> cause);

  Findings& findings_;
  std::vector<std::variant<Blank, Source>> causes_;
  /// The sources made so far, by kernel, place, and the blank that is loaded or variable's name.
  std::map<std::tuple<std::string, Location, std::uint32_t, std::string>, std::uint32_t> sources_;
};

} // namespace brooksim
