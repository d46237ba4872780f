#include "sim/device/video_memory.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

/// Calls `visit(page, offset in the page, offset in the range, length)` for each page of a range.
template <class Visit>
void for_each_page(std::uint64_t address, std::size_t size, const Visit& visit) {
  for (std::size_t done = 0; done < size;) {
    const std::size_t offset = (address + done) % VideoMemory::page_size;
    const std::size_t length = std::min(VideoMemory::page_size - offset, size - done);
    visit((address + done) / VideoMemory::page_size, offset, done, length);
    done += length;
  }
}

} // namespace

std::vector<std::byte> VideoMemory::read(std::uint64_t address, std::size_t size) const {
  std::vector<std::byte> bytes(size);
  for_each_page(address, size, [&](auto number, auto offset, auto done, auto length) {
    if (const auto page = pages.find(number); page != pages.end())
      std::copy_n(page->second.data() + offset, length, bytes.data() + done);
  });
  return bytes;
}

void VideoMemory::write(std::uint64_t address, std::span<const std::byte> bytes,
                        std::string description) {
  for_each_page(address, bytes.size(), [&](auto number, auto offset, auto done, auto length) {
    Page& page = pages[number];
    std::copy_n(bytes.data() + done, length, page.data() + offset);
    if (page == Page{})
      pages.erase(number);
  });

  std::erase_if(tenants, [&](const Tenant& old) {
    return old.address >= address && old.address + old.size <= address + bytes.size();
  });
  if (tenants.size() >= max_tenants)
    tenants.pop_front();
  tenants.push_back({address, bytes.size(), std::move(description)});
}

std::vector<std::byte> VideoMemory::load(const Texture& texture, std::uint64_t address) const {
  return texture.decode(read(address, texture.size_in_bytes()), banks);
}

void VideoMemory::store(const Texture& texture, std::uint64_t address,
                        std::span<const std::byte> elements, std::string description) {
  std::vector<std::byte> texels = read(address, texture.size_in_bytes());
  texture.encode(elements, texels, banks);
  write(address, texels, std::move(description));
}

std::string VideoMemory::tenants_of(std::uint64_t address, std::uint64_t size) const {
  constexpr unsigned most_named = 3;
  std::string text;
  unsigned named = 0;
  for (auto tenant = tenants.rbegin(); tenant != tenants.rend() && named < most_named; ++tenant) {
    if (tenant->address >= address + size || tenant->address + tenant->size <= address)
      continue;
    text += fmt::format("{}{}{}", named++ == 0 ? "" : " and ", tenant->description,
                        tenant->from_earlier_run ? " in an earlier run" : "");
    if (tenant->address <= address && tenant->address + tenant->size >= address + size)
      break;
  }
  return text;
}

} // namespace brooksim
