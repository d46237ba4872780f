// A record for each component of a buffer, which takes memory only where records are touched.
#pragma once

#include <array>
#include <memory>
#include <vector>

namespace brooksim {

template <class Record>
class SparseTable {
public:
  /// A record starts out value-initialised.
  Record& operator[](std::size_t index) {
    if (index / page_size >= pages_.size())
      pages_.resize(index / page_size + 1);
    std::unique_ptr<Page>& page = pages_[index / page_size];
    if (!page)
      page = std::make_unique<Page>();
    return (*page)[index % page_size];
  }

  /// Null for a record that is far from any that was touched.
  const Record* find(std::size_t index) const {
    const bool exists = index / page_size < pages_.size() && pages_[index / page_size];
    return exists ? &(*pages_[index / page_size])[index % page_size] : nullptr;
  }

  void clear() { pages_.clear(); }

private:
  static constexpr std::size_t page_size = 256;
  using Page = std::array<Record, page_size>;

  std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace brooksim
