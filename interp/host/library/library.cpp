#include "interp/host/library/library.h"

#include <fmt/format.h>

namespace brooksim::host {

LibraryState::LibraryState() {
  initstate_r(1, reinterpret_cast<char*>(random_table.data()), sizeof random_table, &random);
}

LibraryState::~LibraryState() {
  for (const auto& [pointer, file] : files)
    if (file != stdin && file != stdout && file != stderr)
      std::fclose(file);
}

std::FILE* Arguments::file(std::size_t i) const {
  const auto found = machine.library.files.find(values[i].word);
  if (found == machine.library.files.end())
    machine.memory.fail(fmt::format("{} needs an open file, but is given", name), values[i].word,
                        site);
  return found->second;
}

Word Arguments::store_string(Word pointer, std::string_view text) const {
  char* bytes = writable(pointer, text.size() + 1);
  std::memmove(bytes, text.data(), text.size());
  bytes[text.size()] = '\0';
  return pointer;
}

Word Arguments::constant(const char* text) const {
  return text ? machine.string({text, std::strlen(text) + 1}) : 0;
}

std::vector<Value> Arguments::variadic(std::size_t i) const {
  static const Type pointer{Kind::Pointer, basic(Kind::Void)};
  std::vector<Value> rest;
  for (Word next = values[i].word; machine.memory.holds(next); next += sizeof(VariadicArgument)) {
    const auto argument = load<VariadicArgument>(next);
    rest.push_back({argument.word, argument.kind <= Kind::Double    ? basic(argument.kind)
                                   : argument.kind == Kind::Pointer ? &pointer
                                                                    : basic(Kind::Void)});
  }
  return rest;
}

void Arguments::fail(std::string_view message, std::string hint) const {
  fault(site, fmt::format("{} {}", name, message), std::move(hint));
}

std::uint64_t total_bytes(std::uint64_t count, std::uint64_t size) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(count, size, &product) ? UINT64_MAX : product;
}

const LibraryEntry* find_in_library(std::string_view name) {
  const std::string wanted = fmt::format(" {}(", name);
  for (const HeaderFunctions library :
       {stream_library(), stdio_library(), stdlib_library(), string_library(), math_library(),
        time_library(), windows_library()})
    for (const LibraryEntry& entry : library)
      if (entry.prototype.find(wanted) != std::string_view::npos)
        return &entry;
  return nullptr;
}

void run_exit_handlers(Machine& machine, const Location& site) {
  std::vector<Word>& handlers = machine.library.exit_handlers;
  while (!handlers.empty()) {
    Routine& handler = machine.routine_at(handlers.back(), site);
    handlers.pop_back();
    machine.call(handler, {}, {0, basic(Kind::Void)}, site);
  }
}

} // namespace brooksim::host
