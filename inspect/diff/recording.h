// `diff --against`: a program's output beside text that was recorded on a real card.
#pragma once

#include "inspect/diff/printed.h"

#include <filesystem>

namespace brooksim::diff {

/// The file's text. Throws Error if it cannot be read.
std::string read_recording(const std::filesystem::path& path);

/// A token of the output and its counterpart in the recording. One of them may be missing.
struct Pair {
  std::optional<Token> simulated, recorded;
  Likeness likeness = Likeness::Different;
  bool determined = true;

  bool differs() const { return likeness == Likeness::Different && determined; }
};

/// Pairs the two texts, which must outlive the result, in order.
std::vector<Pair> align(std::string_view simulated, std::string_view recorded,
                        const Tolerance& tolerance);

/// Takes the output of two more runs: one with other values in every cell that the program does not
/// determine, and one without. What only the first of them changes is not determined either.
void mark_undetermined(std::vector<Pair>& pairs, std::string_view simulated,
                       std::string_view scrambled, std::string_view repeated);

/// `name` is the recording's.
std::string to_text(std::span<const Pair> pairs, const std::string& name);
std::string to_json(std::span<const Pair> pairs, const std::string& name);

} // namespace brooksim::diff
