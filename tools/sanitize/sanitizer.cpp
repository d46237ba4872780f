#include "tools/sanitize/sanitizer.h"

#include "sim/device/device.h"
#include "tools/sanitize/check.h"
#include "tools/sanitize/report.h"

#include <algorithm>

namespace brooksim {

Sanitizer::Sanitizer(SanitizerOptions options)
    : findings_(std::make_unique<Findings>(std::move(options))) {
  for (const auto make :
       {check_domains, check_hazards, check_store_ranges, check_array_reads, check_clamping,
        check_races, check_barriers, check_reductions, check_undefined_values, check_lost_work,
        check_resizing, check_aliasing, check_nans, check_quotients, check_float_indices})
    checks_.push_back(make(*findings_));
}

Sanitizer::~Sanitizer() = default;

std::vector<Probe*> Sanitizer::probes() const {
  std::vector<Probe*> probes;
  probes.reserve(checks_.size());
  for (const auto& check : checks_)
    probes.push_back(check.get());
  return probes;
}

void Sanitizer::observe(Device& device) const {
  for (const auto& check : checks_)
    device.add_observer(*check);
}

void Sanitizer::observe(Runtime& runtime) const {
  for (const auto& check : checks_)
    runtime.add_observer(*check);
}

bool Sanitizer::found_errors() const {
  return std::ranges::any_of(findings_->all(), [](const Finding& finding) {
    return finding.first.severity == Severity::Error;
  });
}

void Sanitizer::report_if_clean() const {
  if (findings_->all().empty())
    relay("brooksim: the run is clean: --sanitize found nothing\n");
}

void Sanitizer::report(bool json) const {
  if (json)
    report_as_json(findings_->all());
  else
    report_as_text(findings_->all());
}

} // namespace brooksim
