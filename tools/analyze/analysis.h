// `brooksim analyze`: what a kernel would cost on each card, without running it.
#pragma once

#include "base/diagnostic.h"
#include "tools/analyze/costed_shader.h"

namespace brooksim::analyze {

/// What one thread spends on some code.
struct Figures {
  cost::Work work;
  cost::Estimate estimate;

  /// The part of the slots that are filled.
  double slot_use() const;
  /// The ALUs' time over that of the fetch units; nothing without a fetch.
  std::optional<double> alu_fetch_ratio() const;
};

struct LoopFigures {
  Location location;
  Figures iteration; ///< With the loops inside it counted once.
  bool is_innermost;
  LineCosts lines;
};

/// Both arms of each branch count, and each loop once. A kernel's passes are added up.
struct BoardAnalysis {
  const Board* board;
  unsigned registers;
  Figures whole;
  LineCosts lines;
  std::vector<LoopFigures> loops;
  std::optional<Figures> translated; ///< The kernel's other shader, if it has one.
  /// Each opcode whose sequence nobody has seen, with its first place.
  std::map<std::string_view, Location> assumed;
};

struct Analysis {
  std::string name;
  Location location;
  bool is_il = false, is_reduction = false;
  bool is_translated = false; ///< It has no shader without address translation.
  unsigned passes = 1;
  std::vector<BoardAnalysis> boards;
  std::vector<const Board*> unfit; ///< Their chips lack doubles or groups, which it uses.
};

/// Those of `boards` that cannot run the kernel are left out; but that is an Error for the first.
Analysis analyze_kernel(const typed::Kernel& kernel, const Profile& profile,
                        std::span<const Board> boards);
Analysis analyze_shader(const il::Shader& shader, std::span<const Board> boards);

/// Why the kernel costs what it does on one card, and what could be done about it.
struct Hint {
  std::string_view kind;
  Diagnostic diagnostic;
};
std::vector<Hint> hints_for(const Analysis& analysis, const BoardAnalysis& on);

std::string to_text(const Analysis& analysis);
/// A line for each card, whose "format" is "brooksim-analyze".
std::string to_json(const Analysis& analysis);

} // namespace brooksim::analyze
