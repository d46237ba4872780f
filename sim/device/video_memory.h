// The card's memory, byte by byte: what `--vram` keeps from one run to the next.
#pragma once

#include "sim/chip/texture.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace brooksim {

/// Something that once lay in memory, so that a report can say whose stale bytes are.
struct Tenant {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::string description;
  bool from_earlier_run = false;
};

struct VideoMemory {
  static constexpr std::uint64_t address_limit = std::uint64_t{1} << 40;
  static constexpr std::size_t max_tenants = 1024;
  static constexpr std::size_t page_size = 4096;
  using Page = std::array<std::byte, page_size>;

  /// It says which texel each byte is, so a memory keeps it for life.
  Banks banks = Banks::Eight;
  std::map<std::uint64_t, Page> pages; ///< By address / page_size. A missing page holds zeros.
  std::deque<Tenant> tenants;          ///< Oldest first.

  std::vector<std::byte> read(std::uint64_t address, std::size_t size) const;

  /// Puts the bytes at `address`, and remembers them as `description`.
  void write(std::uint64_t address, std::span<const std::byte> bytes, std::string description);

  /// As read() and write(), for the packed elements of a texture.
  std::vector<std::byte> load(const Texture& texture, std::uint64_t address) const;
  void store(const Texture& texture, std::uint64_t address, std::span<const std::byte> elements,
             std::string description);

  /// Names the latest tenants of a range; empty if it never had one.
  std::string tenants_of(std::uint64_t address, std::uint64_t size) const;
};

} // namespace brooksim
