// Makes one call twice: from the kernel's source, and from its IL, whichever compiler wrote that.
#pragma once

#include "tests/brcc/shader_kernel.h"
#include "tests/random/call.h"
#include "tests/random/trial.h"

namespace brooksim::fuzz {

/// What each parameter holds after a call.
using CallResults = std::vector<CallArgument>;

/// Of kernels that have a trait, or met a fate.
using Counts = std::map<std::string, unsigned>;

CallResults run_source(Engine& engine, const typed::Kernel& source, const Profile& profile,
                       const RandomCall& call);
CallResults run_shaders(Engine& engine, const typed::Kernel& source, const RandomCall& call,
                        const amd::ShaderKernel& shaders);

/// Describes the first element that differs in any bit.
std::optional<Failure> compare(const typed::Kernel& kernel, const RandomCall& call,
                               const CallResults& from_il, const CallResults& from_source);

void count_traits(const typed::Kernel& kernel, const RandomCall& call, std::size_t passes,
                  Counts& counts);

} // namespace brooksim::fuzz
