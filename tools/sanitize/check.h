// The one interface of the sanitizer's checks, and the list of them.
//
// A check watches the device as an Observer and the reference engine as a Probe, and hears Brook+'s
// runtime if there is one. It overrides the events that it needs, and adds to the findings. Checks
// know nothing of each other.
#pragma once

#include "interp/kernel/probe.h"
#include "sim/device/observer.h"
#include "sim/runtime/runtime_observer.h"
#include "tools/sanitize/findings.h"

namespace brooksim {

class Check : public Observer, public Probe, public RuntimeObserver {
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
/// What lowering has marked: doubles cut to float, AMD's bugs, and where dialects disagree.
std::unique_ptr<Check> check_hazards(Findings& findings);
/// Launches that were refused, and elements that a reduction left out.
std::unique_ptr<Check> check_lost_work(Findings& findings);
/// Inputs that are resized in a way that is hardly meant.
std::unique_ptr<Check> check_resizing(Findings& findings);
/// Gathers from a stream that the same launch writes.
std::unique_ptr<Check> check_aliasing(Findings& findings);
/// Where the NaNs and infinities that reach the host were made.
std::unique_ptr<Check> check_nans(Findings& findings);
/// Quotients that the chip's reciprocal puts on the other side of a whole number.
std::unique_ptr<Check> check_quotients(Findings& findings);
/// Indices that were rounded, since a float was too large to hold them.
std::unique_ptr<Check> check_float_indices(Findings& findings);

} // namespace brooksim
