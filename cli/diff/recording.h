// A recording, and a program whose output is compared with it.
#pragma once

#include "cli/diff/apart.h"
#include "tools/diff/recording_report.h"

namespace brooksim::cli {

class Recording {
public:
  /// Reads the file, and notes where stdin stands. Throws Error if the options do not suit one.
  Recording(std::filesystem::path file, const Options& options);

  /// One run's output beside the recording. It holds the texts that its report points into.
  struct Comparison {
    Comparison(std::string printed, std::string wanted, const diff::Tolerance& tolerance);
    Comparison(const Comparison&) = delete;
    Comparison& operator=(const Comparison&) = delete;

    std::string output, recorded;
    diff::Ignored ignored;
    diff::Texts texts;
  };

  std::unique_ptr<Comparison> beside(std::string output) const;
  /// The same for the last time, which saves a copy of the recording.
  std::unique_ptr<Comparison> beside_for_good(std::string output);

  /// If the texts differ, runs the program twice more, to find the cells that it leaves open.
  void excuse_undetermined(Comparison& comparison, const RunRequest& request) const;

  /// Throws Error if there was nothing to compare.
  diff::TextReport judge(const Comparison& comparison) const;

  const std::filesystem::path path;
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);

private:
  diff::Tolerance tolerance_;
  std::string text_;
};

} // namespace brooksim::cli
