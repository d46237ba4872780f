// The one interface of the sanitizer's checks, and the list of them.
//
// A check watches the runtime as an Observer and the reference engine as a Probe, overrides the
// events that it needs, and adds to the findings. Checks know nothing of each other.
#pragma once

#include "interp/kernel/probe.h"
#include "interp/sanitize/findings.h"
#include "sim/runtime/observer.h"

namespace brooksim {

class Check : public Observer, public Probe {
public:
  explicit Check(Findings& findings) : findings_(findings) {}

protected:
  Findings& findings_;
};

/// Elements that nothing wrote, and variables and outputs that nothing assigned.
std::unique_ptr<Check> check_undefined_values(Findings& findings);
/// Gathers and inputs that are read past their edge.
std::unique_ptr<Check> check_clamping(Findings& findings);
/// Constant and shared arrays that are read past their end.
std::unique_ptr<Check> check_array_reads(Findings& findings);
/// Stores outside a scatter or shared array.
std::unique_ptr<Check> check_store_ranges(Findings& findings);
/// Instances that meet in one element of a scatter or shared array.
std::unique_ptr<Check> check_races(Findings& findings);
/// A `syncGroup()` that only part of a group reaches.
std::unique_ptr<Check> check_barriers(Findings& findings);
/// Reductions whose result depends on how the card brackets or orders them.
std::unique_ptr<Check> check_reductions(Findings& findings);
/// Launches that miss a part of their input.
std::unique_ptr<Check> check_domains(Findings& findings);
/// What lowering has marked: doubles cut to float, and AMD's bugs.
std::unique_ptr<Check> check_hazards(Findings& findings);

} // namespace brooksim
