#include "sim/device/vram_file.h"

#include "base/diagnostic.h"
#include "base/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace brooksim {
namespace {

constexpr std::string_view magic = "BROOKVRM";
constexpr std::uint64_t version = 2;
constexpr std::size_t checksum_size = 64;

void append(std::string& out, std::uint64_t number) {
  for (unsigned byte = 0; byte < 8; ++byte)
    out += static_cast<char>(number >> (8 * byte));
}

struct Reader {
  std::string_view rest;
  std::string_view name;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(fmt::format("cannot use '{}' as video memory: {}", name, cause),
                "the file is untouched; give --vram a new name to start from zeros");
  }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest.size())
      refuse("it is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }

  std::uint64_t number() {
    const std::string_view taken = bytes(8);
    std::uint64_t value = 0;
    for (unsigned byte = 0; byte < 8; ++byte)
      value |= std::uint64_t{static_cast<unsigned char>(taken[byte])} << (8 * byte);
    return value;
  }

  std::uint64_t number_up_to(std::uint64_t limit) {
    const std::uint64_t value = number();
    if (value > limit)
      refuse("it is damaged: a number is out of range");
    return value;
  }
};

} // namespace

std::string encode_vram(const VideoMemory& memory) {
  std::string out(magic);
  append(out, version);
  append(out, static_cast<std::uint64_t>(memory.banks));
  append(out, memory.tenants.size());
  for (const Tenant& tenant : memory.tenants) {
    append(out, tenant.address);
    append(out, tenant.size);
    append(out, tenant.description.size());
    out += tenant.description;
  }
  append(out, memory.pages.size());
  for (const auto& [number, page] : memory.pages) {
    append(out, number);
    out.append(reinterpret_cast<const char*>(page.data()), page.size());
  }
  out += content_hash(out);
  return out;
}

VideoMemory decode_vram(std::string_view contents, std::string_view name) {
  Reader reader{contents, name};
  if (!contents.starts_with(magic))
    reader.refuse("it was not written by --vram");
  reader.bytes(magic.size());
  const std::uint64_t found = reader.number();
  if (found < 1 || found > version)
    reader.refuse(fmt::format("it has format version {}, and this brooksim reads versions 1 to {}",
                              found, version));

  VideoMemory memory;
  memory.banks = found == 1 ? Banks::Four : static_cast<Banks>(reader.number_up_to(8));
  if (memory.banks != Banks::Four && memory.banks != Banks::Eight)
    reader.refuse("it is damaged: a card has 4 or 8 banks");
  memory.tenants.resize(reader.number_up_to(VideoMemory::max_tenants));
  for (Tenant& tenant : memory.tenants) {
    tenant.address = reader.number_up_to(VideoMemory::address_limit);
    tenant.size = reader.number_up_to(VideoMemory::address_limit);
    tenant.description = reader.bytes(reader.number());
    tenant.from_earlier_run = true;
  }
  for (std::uint64_t left = reader.number(); left > 0; --left) {
    const std::uint64_t number =
        reader.number_up_to(VideoMemory::address_limit / VideoMemory::page_size);
    const std::string_view page = reader.bytes(VideoMemory::page_size);
    std::memcpy(memory.pages[number].data(), page.data(), page.size());
  }

  const std::string_view body = contents.substr(0, contents.size() - reader.rest.size());
  if (reader.bytes(checksum_size) != content_hash(body) || !reader.rest.empty())
    reader.refuse("it is damaged: its checksum does not match");
  return memory;
}

VideoMemory load_vram(const std::filesystem::path& path) {
  const std::string name = path.string();
  const auto unfit = [&](std::string_view cause) {
    return Error(fmt::format("cannot keep video memory in '{}': {}", name, cause));
  };
  std::error_code error;
  const std::filesystem::path target = weakly_canonical(absolute(path), error);
  if (error)
    throw unfit(error.message());
  // Better to say so now than after a long run.
  if (access(target.parent_path().c_str(), W_OK) != 0)
    throw unfit(fmt::format("its folder cannot be written to ({})", std::strerror(errno)));
  if (!exists(target, error))
    return {};
  if (!is_regular_file(target, error))
    throw unfit("it is not a plain file");
  const std::string contents = read_file(path);
  return contents.empty() ? VideoMemory{} : decode_vram(contents, name);
}

} // namespace brooksim
