// Compiles the `.br` files that a command was given.
#pragma once

#include "grammar/il/shader.h"
#include "session/options.h"
#include "sim/lower/brook/bindings.h"

namespace brooksim::cli {

/// The front end, then the limits of the chip and SDK. What they find is in the diagnostics.
Module load_module(const std::filesystem::path& path, const Options& options,
                   bool lowers_all = false);

/// As load_module, for one kernel and those that it calls. The others may have errors.
Module load_kernel(const std::filesystem::path& path, const std::string& name,
                   const Options& options);

bool is_il_source(const std::filesystem::path& path);

/// Checks an IL file for the chip. `entry` is what the user calls the shader: "main", or nothing.
il::Shader load_shader(const std::filesystem::path& path, const std::string& entry,
                       const Options& options);

/// As it runs on resources of float4. Throws Error if it is too large.
core::Kernel lower_on_floats(const il::Shader& shader, const Chip& chip);

/// Reports each diagnostic, and returns whether none was an error.
bool report_all(const Diagnostics& diagnostics);

/// "saxpy(float a, float x<>, out float y<>)"
std::string signature(const typed::Kernel& kernel);

/// A note for each kernel that host code can call.
std::vector<Note> list_kernels(const Module& module);

/// Throws Error with this hint, listing the kernels, if the module has no such kernel that a host
/// can launch.
const typed::Kernel& find_kernel(const Module& module, const std::string& name,
                                 std::string_view command, std::string_view hint = {});

/// The word as it must be typed in a command that we offer for copying.
std::string shell_word(const std::string& word);

} // namespace brooksim::cli
