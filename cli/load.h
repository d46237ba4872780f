// Compiles the `.br` files that a command was given.
#pragma once

#include "sdk/options.h"

namespace brooksim::cli {

/// The front end, then the limits of the chip and SDK. What they find is in the diagnostics.
Module load_module(const std::filesystem::path& path, const Options& options,
                   bool lowers_all = false);

/// Reports each diagnostic, and returns whether none was an error.
bool report_all(const Diagnostics& diagnostics);

/// Whether host code can call it, unlike a sub-kernel.
bool is_launchable(const typed::Kernel& kernel);

/// "saxpy(float a, float x<>, out float y<>)"
std::string signature(const typed::Kernel& kernel);

/// A note for each kernel that host code can call.
std::vector<Note> list_kernels(const Module& module);

/// The word as it must be typed in a command that we offer for copying.
std::string shell_word(const std::string& word);

} // namespace brooksim::cli
