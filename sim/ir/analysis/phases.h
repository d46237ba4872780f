// Cuts a kernel with groups into phases, for loop fission.
//
// A barrier makes a group's instances take turns. If they all take the same way to it, that needs
// no switching among them: the code before it runs in one loop over the instances, and the code
// after it in another.
//
//     s[own] = x;                 for each instance:  s[own] = x;
//     syncGroup();          ->
//     y = s[own + 1];             for each instance:  y = s[own + 1];
//
// The body of such a loop is a *phase*. Between the phases stand the *collective* statements, which
// the group takes as one: branches and regions that hold a barrier, and the ways out of those.
#pragma once

#include "sim/ir/core.h"

#include <span>

namespace brooksim::core {

/// Statements that follow one another in a block; never empty. The barriers in it separate no store
/// to Shared memory from a load, and so have no effect.
using Phase = std::span<const Stmt>;

/// Whether the instances of a group can neither part ways around a barrier nor race on Shared
/// memory. Then they may run each phase in any order, and any number of them in lockstep. `kernel`
/// has been through split_variables().
///
/// A `return` that only some instances take counts as parting ways, even after the last barrier.
bool allows_fission(const Kernel& kernel);

/// The phases of a kernel that allows fission, in the order of the text. They depend only on its
/// control flow, its barriers and where it loads and stores Shared memory.
std::vector<Phase> find_phases(const Kernel& kernel);

} // namespace brooksim::core
