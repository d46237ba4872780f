// elfutils' libdw reads the DWARF.
#include "sdk/native/debug_lines.h"

#include <cstdio>
#include <memory>

#include <dwarf.h>
#include <elfutils/libdw.h>

namespace brooksim {
namespace {

/// 0 if the entry has no such attribute.
Dwarf_Word attribute_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return value;
}

/// Adds the calls inlined in `scope` that hold the address, innermost first.
void add_inlined_calls(Dwarf_Die scope, Dwarf_Addr address, Dwarf_Files* files,
                       std::vector<DebugLine>& lines) {
  for (int end = dwarf_child(&scope, &scope); end == 0; end = dwarf_siblingof(&scope, &scope)) {
    const bool holds_it = dwarf_haspc(&scope, address) > 0;
    if (holds_it || dwarf_tag(&scope) == DW_TAG_namespace)
      add_inlined_calls(scope, address, files, lines);
    if (holds_it && dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
      if (const char* file =
              dwarf_filesrc(files, attribute_of(scope, DW_AT_call_file), nullptr, nullptr))
        lines.push_back({file, static_cast<std::uint32_t>(attribute_of(scope, DW_AT_call_line))});
  }
}

void add_lines(Dwarf_Die& unit, Dwarf_Addr address, std::vector<DebugLine>& lines) {
  Dwarf_Line* line = dwarf_getsrc_die(&unit, address);
  Dwarf_Files* files = nullptr;
  int number = 0;
  if (dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
    return;
  if (const char* file = dwarf_linesrc(line, nullptr, nullptr))
    lines.push_back({file, static_cast<std::uint32_t>(number)});
  add_inlined_calls(unit, address, files, lines);
}

} // namespace

std::vector<DebugLine> debug_lines(const std::filesystem::path& executable,
                                   std::span<const std::uintptr_t> addresses) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(executable.c_str(), "rbe"),
                                                             std::fclose);
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      file ? dwarf_begin(fileno(file.get()), DWARF_C_READ) : nullptr, dwarf_end);
  std::vector<DebugLine> lines;
  for (const std::uintptr_t address : addresses) {
    Dwarf_Die unit; // We ask each, since clang writes no index of them by address.
    for (Dwarf_CU* at = nullptr;
         dwarf_get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;)
      if (dwarf_haspc(&unit, address) > 0)
        add_lines(unit, address, lines);
  }
  return lines;
}

} // namespace brooksim
