#include "interp/host/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

namespace brooksim::host {
namespace {

constexpr std::size_t initial_blocks = 256;

/// How many freed blocks are remembered. An older one is still caught, but cannot be described.
constexpr std::size_t remembered_blocks = 16384;

/// Blocks start here within their range of addresses, so that `p - 1` keeps the block's number.
constexpr Word first_offset = Word{1} << 32;

/// A member of a struct at the null pointer is below this.
constexpr Word null_page = 65536;

std::string count_bytes(std::uint64_t count) {
  return fmt::format("{} byte{}", count, count == 1 ? "" : "s");
}

} // namespace

void fault(const Location& at, std::string message, std::string hint) {
  throw Fault{{Severity::Error, at, std::move(message), std::move(hint)}};
}

Memory::Memory() : blocks_(initial_blocks), mask_(initial_blocks - 1) {}

Memory::~Memory() {
  for (const MemoryBlock& block : blocks_)
    if (block.owns_data)
      std::free(block.data);
}

Word Memory::adopt(std::byte* bytes, std::uint64_t size, const Origin& origin) {
  if (taken_ == max_blocks)
    fault(
        origin.place ? *origin.place : Location{},
        fmt::format("the program has reached the limit of {} allocations at one time", max_blocks),
        "look for a missing free, or use --host native");
  if (++taken_ > mask_ - mask_ / 8)
    grow();
  do
    last_number_ = (last_number_ + 1) & (UINT64_MAX >> offset_bits);
  while (last_number_ == 0 || blocks_[last_number_ & mask_].state != State::Vacant);

  const Word start = (last_number_ << offset_bits) + first_offset;
  const std::uint64_t open = origin.kind < BlockKind::Function ? size : 0;
  block_of(start) = {start,        open,    open, bytes,       origin.name,
                     origin.place, nullptr, size, origin.kind, State::Live};
  return start;
}

Word Memory::allocate(std::uint64_t size, const Origin& origin) {
  // calloc leaves the pages of a large block untouched until the program uses them.
  std::unique_ptr<void, decltype(&std::free)> bytes(
      size <= max_object_bytes ? std::calloc(std::max<std::uint64_t>(size, 1), 1) : nullptr,
      &std::free);
  if (!bytes)
    return 0;
  const Word start = adopt(static_cast<std::byte*>(bytes.get()), size, origin);
  block_of(start).owns_data = bytes.release() != nullptr;
  return start;
}

Word Memory::constant(std::string_view bytes, const Origin& origin) {
  const Word start = allocate(bytes.size(), origin);
  if (start == 0)
    throw std::bad_alloc();
  MemoryBlock& block = block_of(start);
  std::ranges::copy(bytes, reinterpret_cast<char*>(block.data));
  block.writable = 0;
  return start;
}

std::uint64_t Memory::release(Word start, const Location* at) {
  MemoryBlock& block = block_of(start);
  if (std::exchange(block.owns_data, false))
    std::free(block.data);
  block.readable = block.writable = 0;
  block.ended = at;
  block.state = at ? State::Freed : State::Vacant;
  if (!at) {
    --taken_;
    return block.size;
  }
  freed_.push_back(start);
  if (freed_.size() > remembered_blocks) {
    block_of(freed_.front()).state = State::Vacant;
    freed_.pop_front();
    --taken_;
  }
  return block.size;
}

/// Two blocks that had different places in the table still do when it doubles.
void Memory::grow() {
  const std::vector<MemoryBlock> old =
      std::exchange(blocks_, std::vector<MemoryBlock>(blocks_.size() * 2));
  mask_ = blocks_.size() - 1;
  for (const MemoryBlock& block : old)
    if (block.start != 0)
      block_of(block.start) = block;
}

Memory::MemoryBlock& Memory::heap_block(Word pointer, std::string_view user, const Location& at) {
  const MemoryBlock* block = find(pointer);
  if (!block || block->state != State::Live)
    fail(fmt::format("{} of", user), pointer, at);
  if (block->kind != BlockKind::Heap)
    fail_about(*block,
               fmt::format("{} of {}, which malloc did not allocate", user, describe(*block)), at);
  if (pointer != block->start)
    fail_about(*block,
               fmt::format("{} of a pointer to byte {} of {}, rather than to its start", user,
                           static_cast<std::int64_t>(pointer - block->start), describe(*block)),
               at);
  return block_of(pointer);
}

void Memory::free(Word pointer, const Location& at) {
  if (pointer != 0)
    release(heap_block(pointer, "free", at).start, &at);
}

Word Memory::reallocate(Word pointer, std::uint64_t size, const Location& at) {
  const Origin origin{BlockKind::Heap, "", &at};
  if (pointer == 0)
    return allocate(size, origin);
  MemoryBlock& old = heap_block(pointer, "realloc", at);
  if (size == 0) {
    release(pointer, &at);
    return 0;
  }
  auto* bytes =
      static_cast<std::byte*>(size <= max_object_bytes ? std::realloc(old.data, size) : nullptr);
  if (!bytes)
    return 0;
  if (size > old.size)
    std::memset(bytes + old.size, 0, size - old.size);
  old.owns_data = false;
  release(pointer, &at);
  const Word start = adopt(bytes, size, origin);
  block_of(start).owns_data = true;
  return start;
}

std::byte* Memory::range(Access access, Word pointer, std::uint64_t size, const Location& at,
                         std::string_view user) const {
  const MemoryBlock& block = block_of(pointer);
  if (size == 0) // Somewhere that the system's library will accept, and not touch.
    return reinterpret_cast<std::byte*>(const_cast<MemoryBlock*>(&block));
  const Word offset = pointer - block.start;
  const Word limit = access == Access::Read ? block.readable : block.writable;
  if (offset >= limit || limit - offset < size)
    fail_access(access, pointer, pointer, size, at, user);
  return block.data + offset;
}

Word& Memory::ticket(Word pointer, const Location& at) const {
  const MemoryBlock& block = block_of(pointer);
  if (block.start != pointer || block.state != State::Live || block.kind != BlockKind::Stream)
    fail("a stream is sought in", pointer, at);
  return *reinterpret_cast<Word*>(block.data);
}

std::string_view Memory::rest(Word pointer, const Location& at, std::string_view user) const {
  const std::byte* first = range(Access::Read, pointer, 1, at, user);
  const MemoryBlock& block = block_of(pointer);
  return {reinterpret_cast<const char*>(first), block.start + block.readable - pointer};
}

std::string_view Memory::string(Word pointer, const Location& at, std::string_view user,
                                std::uint64_t limit) const {
  if (limit == 0)
    return "";
  const std::string_view text = rest(pointer, at, user).substr(0, limit);
  const std::size_t end = text.find('\0');
  if (end == std::string_view::npos && text.size() < limit)
    fail_about(block_of(pointer),
               fmt::format("{} reads past the end of {}: the string has no final zero", user,
                           describe(block_of(pointer))),
               at);
  return text.substr(0, end);
}

Word Memory::distance(Word from, Word to, const Location& at) const {
  // Programs subtract the null pointer to see an address, and a freed one to follow a realloc.
  const MemoryBlock* first = find(from);
  const MemoryBlock* second = find(to);
  if (first != second && first && second && first->state == State::Live &&
      second->state == State::Live)
    fault(at, fmt::format("a pointer into {} is subtracted from one into {}", describe(*first),
                          describe(*second)));
  return to - from;
}

const Memory::MemoryBlock* Memory::find(Word pointer) const {
  const MemoryBlock& block = block_of(pointer);
  return block.start != 0 && block.start >> offset_bits == pointer >> offset_bits ? &block
                                                                                  : nullptr;
}

std::string Memory::describe(const MemoryBlock& block) {
  const std::string_view name = block.name;
  switch (block.kind) {
  case BlockKind::Heap: return "an allocation of " + count_bytes(block.size);
  case BlockKind::Literal: return "a constant string of " + count_bytes(block.size);
  case BlockKind::Arguments: return fmt::format("the variable arguments of '{}'", name);
  case BlockKind::Function: return fmt::format("the function '{}'", name);
  case BlockKind::File: return "a FILE";
  case BlockKind::Stream: return fmt::format("the stream '{}'", name);
  default:
    return name.empty() ? "an unnamed object of " + count_bytes(block.size)
                        : fmt::format("'{}' ({})", name, count_bytes(block.size));
  }
}

void Memory::fail_about(const MemoryBlock& block, std::string message, const Location& at) {
  Diagnostic diagnostic{Severity::Error, at, std::move(message)};
  const BlockKind kind = block.kind;
  if (block.ended)
    diagnostic.notes.push_back(
        {*block.ended, kind == BlockKind::File ? "it was closed here" : "it was freed here"});
  if (block.place && block.place->file && *block.place != at)
    diagnostic.notes.push_back({*block.place, kind == BlockKind::Heap   ? "it was allocated here"
                                              : kind == BlockKind::File ? "it was opened here"
                                                                        : "it is declared here"});
  throw Fault{std::move(diagnostic)};
}

void Memory::fail(std::string_view action, Word pointer, const Location& at) const {
  if (const MemoryBlock* block = find(pointer)) {
    const char* state = block->state == State::Live      ? ""
                        : block->kind == BlockKind::Heap ? " that has been freed"
                        : block->kind == BlockKind::File ? " that has been closed"
                                                         : ", whose scope has ended";
    fail_about(*block, fmt::format("{} {}{}", action, describe(*block), state), at);
  }
  if (pointer < null_page)
    fault(at, fmt::format("{} a null pointer", action));
  const Word number = pointer >> offset_bits;
  if (number != 0 && number <= last_number_)
    fault(at, fmt::format("{} memory that has been freed, or whose scope has ended", action));
  fault(at, fmt::format("{} a wild pointer, {:#x}", action, pointer),
        number == 0 ? "a pointer has 64 bits, so it does not survive a cast to int" : "");
}

void Memory::fail_access(Access access, Word base, Word address, std::uint64_t size,
                         const Location& at, std::string_view user) const {
  const bool reads = access == Access::Read;
  const std::string action =
      user.empty() ? fmt::format("{} of {}", reads ? "read" : "write", count_bytes(size))
                   : fmt::format("{} {} {}", user, reads ? "reads" : "writes", count_bytes(size));
  const MemoryBlock* block = find(base);
  if (!block || block->state != State::Live || block->kind >= BlockKind::Function)
    fail(action + (!block ? " through" : reads ? " from" : " to"), base, at);
  if (!reads && block->writable < block->size)
    fail_about(*block, fmt::format("{} to {}", action, describe(*block)), at);
  fail_about(*block,
             fmt::format("out of bounds: {} at offset {} of {}", action,
                         static_cast<std::int64_t>(address - block->start), describe(*block)),
             at);
}

void Memory::fail_access(Access access, Word base, Word address, std::uint64_t size,
                         const Location& at) const {
  fail_access(access, base, address, size, at, {});
}

void Memory::fail_advance(Word pointer, Word bytes, const Location& at) const {
  fail(fmt::format("out of bounds: a pointer is moved {} bytes away from",
                   static_cast<std::int64_t>(bytes)),
       pointer, at);
}

} // namespace brooksim::host
