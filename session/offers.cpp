#include "session/offers.h"

#include "sim/lower/brook/limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace brooksim {
namespace {

/// The options of several offers, in the order in which they are applied.
using Changes = std::vector<std::string>;

/// Compiles the file under changed options, once for each change.
class OfferTrials {
public:
  OfferTrials(std::function<Module(const Profile&)> compile, const Profile& profile)
      : compile_(std::move(compile)), profile_(profile) {}

  bool accept(const Changes& changes) { return outcome(changes).is_accepted; }

  /// Takes up what is offered until the file is accepted, and then drops what proves needless.
  /// Empty if some error stays.
  Changes search(Changes changes) {
    while (!accept(changes))
      if (!add_new(changes, outcome(changes).offers))
        return {};
    for (std::size_t i = 0; i < changes.size() && changes.size() > 1;) {
      Changes fewer = changes;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      if (accept(fewer))
        changes = std::move(fewer);
      else
        ++i;
    }
    return changes;
  }

  static Changes offers_in(const Diagnostics& diagnostics) {
    Changes offers;
    for (const Diagnostic& diagnostic : diagnostics)
      if (!diagnostic.offer.options.empty())
        add_new(offers, {diagnostic.offer.options});
    return offers;
  }

private:
  struct Outcome {
    bool is_accepted;
    Changes offers;
  };

  static bool add_new(Changes& changes, const Changes& more) {
    const std::size_t before = changes.size();
    for (const std::string& change : more)
      if (std::ranges::count(changes, change) == 0)
        changes.push_back(change);
    return changes.size() > before;
  }

  const Outcome& outcome(const Changes& changes) {
    if (const auto known = outcomes_.find(changes); known != outcomes_.end())
      return known->second;
    Options options{profile_};
    for (const std::string& change : changes)
      apply_options(change, options);
    const Module module = compile_(options.profile);
    return outcomes_[changes] = {!has_errors(module.diagnostics), offers_in(module.diagnostics)};
  }

  std::function<Module(const Profile&)> compile_;
  const Profile& profile_;
  std::map<Changes, Outcome> outcomes_;
};

Offer offer_of(Changes changes) {
  const std::string options = fmt::format("{}", fmt::join(changes, " "));
  const bool drops_sdk = std::erase(changes, "--sdk default") > 0;
  const std::string passes = fmt::format("pass {}", fmt::join(changes, " "));
  if (!drops_sdk)
    return changes.empty() ? Offer{} : Offer{options, ", or " + passes};
  return {options, ", or leave out --sdk" + (changes.empty() ? "" : " and " + passes)};
}

} // namespace

Module compile_within_limits(const std::function<Module(const Profile&)>& compile,
                             const Profile& profile, bool lowers_all) {
  const auto with_limits = [&](const Profile& tried) {
    Module module = compile(tried);
    if (!has_errors(module.diagnostics))
      std::ranges::move(check_limits(module, tried, lowers_all),
                        std::back_inserter(module.diagnostics));
    return module;
  };
  Module module = with_limits(profile);
  OfferTrials trials(with_limits, profile);
  const Changes offers = OfferTrials::offers_in(module.diagnostics);
  for (Diagnostic& diagnostic : module.diagnostics)
    if (!diagnostic.offer.options.empty() && !trials.accept({diagnostic.offer.options}))
      diagnostic.offer = offer_of(trials.search(offers));
  return module;
}

} // namespace brooksim
