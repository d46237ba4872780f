// Finds the accesses to a memory whose outcome depends on the order in which instances run.
//
// Two instances conflict in a component if they store different bits there, or if one loads it and
// the other changes it. A component that a kernel loads with the rest of its element, and then
// never looks at, does not count as loaded.
#pragma once

#include "interp/kernel/wavefront.h"
#include "tools/sanitize/sparse_table.h"

namespace brooksim {

/// A load or store by one instance.
struct Touch {
  const core::Stmt* statement = nullptr; ///< Null for none.
  std::uint64_t instance = 0;
};

struct Conflict {
  unsigned lane;
  Touch earlier;
};

class Conflicts {
public:
  /// Watches those of the kernel's memories that have this access.
  Conflicts(const core::Kernel& kernel, core::Access access);

  /// Records what the wavefront has just executed. Returns the lanes that it puts in conflict.
  std::vector<Conflict> record(const core::Stmt& statement, const Wavefront& wavefront);

  /// All accesses so far come before any that follow.
  void synchronize();
  /// The memories are new.
  void reset();

private:
  /// Two different instances are enough to find one other than any given instance.
  struct Touches {
    Touch first, second;

    void add(const Touch& touch);
    const Touch* other_than(std::uint64_t instance) const;
  };

  struct Stores {
    Touches touches;
    bool changed = false; ///< Not all of them stored what was there already.
  };

  struct History {
    SparseTable<Touches> loads;
    SparseTable<Stores> stores;
    SparseTable<std::optional<core::Bits>> contents; ///< As far as stores have shown them.
    bool is_loaded = false;                          ///< `loads` is not empty.

    const Touch* load(std::size_t component, const Touch& touch);
    const Touch* store(std::size_t component, const Touch& touch, core::Bits bits);
  };

  core::Access access_;
  std::vector<bool> used_;         ///< For each value of the kernel.
  std::vector<History> histories_; ///< For each memory.
};

} // namespace brooksim
