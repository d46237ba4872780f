// Compiled kernels, kept on disk between runs.
//
// The cache only saves time, so it never fails: what cannot be read, or is damaged, is compiled
// again. Any number of runs may share it. It has a fixed number of slots, so it needs no cleaning.
#pragma once

#include <optional>
#include <string>

namespace brooksim::jit {

/// `key` is a content_hash() of everything that the object depends on.
std::optional<std::string> find_cached_object(const std::string& key);
void cache_object(const std::string& key, const std::string& object);

} // namespace brooksim::jit
