// Counts the constructs that random cases contain. Engines that agree prove nothing about one that
// was never written, so a long run fails if any count is zero.
#pragma once

#include "grammar/brook/kernel/tree.h"

#include <cstdint>
#include <map>

namespace brooksim::fuzz {

/// What the runtime can ask of an engine, beyond what a kernel's text shows.
enum class Circumstance {
  DomainOffset,
  ShortInput,
  ResizedInput,
  InPlace,
  ConstantArray,
  SizedArrayGivenStream,
  TranslatedWithQuirks,
  NarrowWavefronts,
  ReductionWithRemainder,
  ReductionOfPart,
  OtherFormat,
  FourthAxis,
  IndexOfElement,
  CountingPushes,
  PackingPushes,
  WriteQuery,
};

class Census {
public:
  /// With a count of zero for everything in the language.
  Census();

  void count(const typed::Kernel& kernel);
  void count(Circumstance circumstance);

  const std::map<std::string, std::uint64_t>& counts() const { return counts_; }

private:
  void count(const typed::Block& block);
  void count(const typed::Expr& expr);
  void count_if_any(const std::optional<typed::Expr>& expr);
  void count(const std::vector<typed::Expr>& list);
  void count_store(const typed::Expr& target);
  void tally(std::string_view what, std::string_view how = {});

  std::map<std::string, std::uint64_t> counts_;
};

} // namespace brooksim::fuzz
