// Coordinate descent, with the likeliest causes first: SDKs and their sets of quirks, single
// quirks, chips, and arithmetics. A change is kept only if fewer cells differ. What is kept is then
// cut down by delta debugging, to options of which none can be left out.
#include "tools/diff/search.h"

#include <algorithm>
#include <functional>

namespace brooksim::diff {
namespace {

constexpr std::uint32_t seeds_to_try = 8;

class Search {
public:
  Search(const Profile& given, Distance start, Trials& trials)
      : given_(given), trials_(trials), distance_(start), known_{{{}, start}} {
    for (const QuirkInfo& info : all_quirks())
      if (!given.switched_on.contains(info.quirk) && !given.switched_off.contains(info.quirk))
        free_.push_back(info.quirk);
  }

  SearchResult run() && {
    try_sdks();
    for (const Quirk quirk : free_)
      try_change([&](Guess& guess) { set(guess, quirk, !has(guess, quirk)); });
    for (const Chip& chip : all_chips())
      if (chip.name != given_.chip.name)
        try_change([&](Guess& guess) { guess.chip = &chip; });
    std::vector<Quirk> needed = cut_down();
    // Last, so that these runs also show what the arithmetic can do to the nearest miss.
    for (std::uint32_t seed = 1; seed <= seeds_to_try; ++seed)
      try_change([&](Guess& guess) { guess.seed = seed; });
    try_change([](Guess& guess) {
      guess.seed.reset();
      guess.is_exact = true;
    });
    return {best_, distance_, std::move(needed)};
  }

private:
  bool has(const Guess& guess, Quirk quirk) const { return guess.applied_to(given_).has(quirk); }

  void set(Guess& guess, Quirk quirk, bool on) const {
    guess.switches.erase(quirk);
    if (has(guess, quirk) != on)
      guess.switches[quirk] = on;
  }

  Distance measure(const Guess& guess) {
    const auto [entry, is_new] = known_.try_emplace(guess.words());
    if (is_new && trials_.may_go_on())
      entry->second = trials_.run(guess);
    return entry->second;
  }

  /// Returns whether the guess has become the best.
  bool keep_if(const auto& is_good, const Guess& guess) {
    const Distance found = measure(guess);
    if (!found || (distance_ && !is_good(*found, *distance_)))
      return false;
    best_ = guess;
    distance_ = found;
    return true;
  }

  void try_change(const auto& change) {
    Guess guess = best_;
    change(guess);
    if (distance_ != 0U)
      keep_if(std::less{}, guess);
  }

  /// An SDK may refuse the program as it is now written, and its quirks still be the cause.
  void try_sdks() {
    for (const Sdk& sdk : all_sdks())
      try_change([&](Guess& guess) {
        guess = {};
        for (const Quirk quirk : free_)
          set(guess, quirk, sdk.quirks.contains(quirk));
      });
    for (const Sdk& sdk : all_sdks()) {
      if (sdk.name == given_.sdk.name)
        continue;
      try_change([&](Guess& guess) { guess = {.sdk = &sdk}; });
      if (sdk.dialect.strict_types && distance_ != 0U && !measure({.sdk = &sdk}))
        try_change([&](Guess& guess) { guess = {.sdk = &sdk, .weak_types = true}; });
    }
  }

  /// Gives these quirks their setting in `usual`, as far as the result allows.
  void restore(std::span<const Quirk> quirks, const std::function<bool(Quirk)>& usual) {
    Guess guess = best_;
    for (const Quirk quirk : quirks)
      set(guess, quirk, usual(quirk));
    if (keep_if(std::less_equal{}, guess) || quirks.size() == 1)
      return;
    restore(quirks.first(quirks.size() / 2), usual);
    restore(quirks.subspan(quirks.size() / 2), usual);
  }

  std::vector<Quirk> free_quirks_where(const auto& holds) const {
    std::vector<Quirk> quirks;
    std::ranges::copy_if(free_, std::back_inserter(quirks), holds);
    return quirks;
  }

  /// Returns the quirks that are on, and must be.
  std::vector<Quirk> cut_down() {
    if (!distance_)
      return {};
    const auto is_on = [&](Quirk quirk) { return has(best_, quirk); };
    restore(free_quirks_where(is_on), [](Quirk) { return false; });
    const std::vector<Quirk> needed = free_quirks_where(is_on);

    Guess without_sdk{.chip = best_.chip};
    for (const Quirk quirk : free_)
      set(without_sdk, quirk, is_on(quirk));
    keep_if(std::less_equal{}, without_sdk);
    // Whatever does not matter may stay as the SDK has it, which makes the command short.
    restore(free_quirks_where(
                [&](Quirk quirk) { return best_.switches.contains(quirk) && !is_on(quirk); }),
            [](Quirk) { return true; });
    return needed;
  }

  const Profile& given_;
  Trials& trials_;
  std::vector<Quirk> free_;
  Guess best_;
  Distance distance_;
  std::map<std::vector<std::string>, Distance> known_;
};

} // namespace

std::vector<std::string> Guess::words() const {
  std::vector<std::string> words;
  const auto add = [&](std::string_view option, std::string_view value) {
    words.emplace_back(option);
    words.emplace_back(value);
  };
  if (sdk)
    add("--sdk", sdk->name);
  if (weak_types)
    words.emplace_back("-a");
  if (chip)
    add("--chip", chip->name);
  for (const bool on : {true, false}) {
    std::string names;
    for (const auto& [quirk, setting] : switches)
      if (setting == on)
        names.append(names.empty() ? "" : ",").append(describe(quirk).name);
    if (!names.empty())
      add(on ? "--quirk" : "--no-quirk", names);
  }
  if (seed || is_exact)
    add("--arith", is_exact ? "exact" : "varied");
  if (seed)
    add("--seed", std::to_string(*seed));
  return words;
}

Profile Guess::applied_to(Profile given) const {
  given.sdk = sdk ? *sdk : given.sdk;
  given.chip = chip ? *chip : given.chip;
  given.weak_types |= weak_types;
  for (const auto& [quirk, on] : switches)
    given.switch_quirk(quirk, on);
  return given;
}

SearchResult search(const Profile& given, Distance start, Trials& trials) {
  return Search(given, start, trials).run();
}

} // namespace brooksim::diff
