// Parameters are named by position, since a kernel may use words that mean something in C++.
#include "sdk/translation/stubs.h"

#include "sdk/translation/edits.h"
#include "sim/lower/brook/lower.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace brooksim {
namespace {

using typed::Role;

std::string cpp_type(const Type& type) {
  const auto* numeric = std::get_if<Numeric>(&type);
  return (!numeric ? "::" : numeric->is_fixed ? "::brooksim_stanford::" : "") + to_string(type);
}

/// "BR_FORMAT_FLOAT_4"
std::string format_name(Numeric type) {
  std::string scalar = to_string(Numeric{type.scalar, 1, type.is_fixed});
  std::ranges::transform(scalar, scalar.begin(), [](unsigned char c) { return std::toupper(c); });
  return fmt::format("BR_FORMAT_{}_{}", scalar, type.width);
}

struct StubParameter {
  std::string type;
  std::string argument; ///< The initialiser of its brooksim_argument.
  bool takes_stream = false;
};

StubParameter host_parameter(const typed::Kernel& kernel, std::size_t index, const Profile& profile,
                             bool reduces_to_variable) {
  const typed::Variable& parameter = *kernel.parameters[index];
  const std::string type = cpp_type(parameter.stored_type());
  if (parameter.role == Role::Value)
    return {type, fmt::format("{{BROOKSIM_CONSTANT, &_{}}}", index)};
  if (parameter.role == Role::Reduce && reduces_to_variable)
    return {type + "&", fmt::format("{{BROOKSIM_RESULT, &_{}}}", index)};
  if (is_constant_array(kernel, index, profile))
    return {fmt::format("::brook::brooksim_detail::ArrayOrStream< {} >", type),
            fmt::format("{{_{0}.kind, _{0}.pointer}}", index), true};
  return {fmt::format("const ::brook::Stream< {} >&", type),
          fmt::format("{{BROOKSIM_STREAM, _{}.impl()}}", index), true};
}

/// One for each operator(). A reduction ends in a variable or in a stream, which brcc 1.4 allowed
/// only if the parameter had brackets.
std::vector<std::vector<StubParameter>> overloads(const typed::Kernel& kernel,
                                                  const Profile& profile) {
  const bool has_two = std::ranges::any_of(kernel.parameters, [&](const auto& parameter) {
    return parameter->role == Role::Reduce &&
           (parameter->stream_brackets || profile.sdk.any_reduction_takes_stream);
  });
  std::vector<std::vector<StubParameter>> lists(has_two ? 2 : 1);
  for (std::size_t list = 0; list < lists.size(); ++list)
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index)
      lists[list].push_back(host_parameter(kernel, index, profile, list == 0));
  return lists;
}

constexpr std::string_view untyped_stream = "::brook::brooksim_detail::UntypedStream";

/// The type in which Stanford's compiler had a kernel take a stream.
std::string stanford_stream(const typed::Variable& parameter) {
  if (parameter.is_iterator)
    return "const ::brook::brooksim_detail::Iterator&";
  return fmt::format("{}{}", untyped_stream, parameter.push_limit ? "&" : "");
}

std::string old_style_function(const typed::Kernel& kernel,
                               std::span<const StubParameter> parameters, bool as_stanford) {
  std::string list, arguments, site = "::brook::brooksim_detail::Site(0, 0)";
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    std::string type = parameters[i].type;
    if (parameters[i].takes_stream) {
      site = fmt::format("_{}.brooksim_origin", i);
      type = as_stanford ? stanford_stream(*kernel.parameters[i]) : std::string(untyped_stream);
    }
    list += fmt::format("{}{} _{}", i == 0 ? "" : ",\n      ", type, i);
    arguments += fmt::format("_{}, ", i);
  }
  return fmt::format("  friend __attribute__((used)) void {0}(\n      {1}) {{\n"
                     "    brooksim_stubs::{0}({2}{3});\n"
                     "  }}\n",
                     kernel.name, list, arguments, site);
}

} // namespace

bool has_stub(const typed::Kernel& kernel) {
  return std::holds_alternative<Void>(kernel.result) && !kernel.parameters.empty();
}

std::string stub_declaration(const typed::Kernel& kernel, const Profile& profile) {
  // A file may get it twice: for a prototype, and from the header of the file that has the kernel.
  std::string text =
      fmt::format("#ifndef BROOKSIM_STUB_{0}\n#define BROOKSIM_STUB_{0}\n"
                  "class __{0} : public ::brook::brooksim_detail::KernelStub {{\npublic:\n",
                  kernel.name);
  for (const std::vector<StubParameter>& parameters : overloads(kernel, profile)) {
    text += "  void operator()(";
    for (std::size_t i = 0; i < parameters.size(); ++i)
      text +=
          fmt::format("{} /* {} */,\n{:18}", parameters[i].type, kernel.parameters[i]->name, "");
    text += "::brook::brooksim_detail::Site = ::brook::brooksim_detail::Site());\n";
  }
  return text + fmt::format("  static const brooksim_kernel _kernel;\n"
                            "}};\n"
                            "namespace brooksim_stubs {{ extern __THREAD__ class __{0} {0}; }}\n"
                            "#endif\n",
                            kernel.name);
}

std::string stub_definition(const typed::Kernel& kernel, const Profile& profile) {
  std::string text =
      fmt::format("namespace brooksim_stubs {{ __THREAD__ class __{0} {0}; }}\n"
                  "const brooksim_kernel __{0}::_kernel = {{&brooksim_kernels, \"{0}\"}};\n",
                  kernel.name);
  for (const std::vector<StubParameter>& parameters : overloads(kernel, profile)) {
    std::string list, arguments;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      list += fmt::format("{} _{},\n    ", parameters[i].type, i);
      arguments += fmt::format("      {},\n", parameters[i].argument);
    }
    text += fmt::format("void __{}::operator()(\n"
                        "    {}::brook::brooksim_detail::Site _site) {{\n"
                        "  const brooksim_argument _arguments[] = {{\n{}  }};\n"
                        "  _call(_kernel, _arguments, {}, _site);\n"
                        "}}\n",
                        kernel.name, list, arguments, parameters.size());
  }
  return text;
}

// As friends they are there for the linker, but the kernel's name still means the object.
std::string old_style_functions(const typed::Kernel& kernel, const Profile& profile) {
  std::string text = fmt::format("struct brooksim_functions_{} {{\n", kernel.name);
  const bool has_two_forms = std::ranges::any_of(kernel.parameters, [](const auto& parameter) {
    return stanford_stream(*parameter) != untyped_stream;
  });
  for (const std::vector<StubParameter>& parameters : overloads(kernel, profile)) {
    text += old_style_function(kernel, parameters, false);
    if (has_two_forms)
      text += old_style_function(kernel, parameters, true);
  }
  return text + "};\n";
}

std::string stream_traits(const Struct& type) {
  const std::vector<Leaf> parts = leaves(&type);
  std::string formats, fields;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    formats += fmt::format("  _formats[{}] = {};\n", i, format_name(parts[i].type));
    fields += fmt::format("        {{\"{}\", offsetof(::{}, {})}},\n", parts[i].path, type.name,
                          parts[i].path.substr(1));
  }
  return fmt::format(R"(#ifndef BROOKSIM_TRAITS_OF_{name}
#define BROOKSIM_TRAITS_OF_{name}
namespace brook {{
template <>
inline BRformat* getStreamType(::{name}*, unsigned int& _count) {{
  BRformat* _formats = new BRformat[_count = {count}];
{formats}  return _formats;
}}
namespace brooksim_detail {{
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
template <>
struct Layout< ::{name} > {{
  static const char* name() {{ return "{name}"; }}
  BROOKSIM_LOCAL static const brooksim_field* fields() {{
    static const brooksim_field _fields[] = {{
{fields}    }};
    return _fields;
  }}
}};
#pragma GCC diagnostic pop
}}
}}
#endif
)",
                     fmt::arg("name", type.name), fmt::arg("count", parts.size()),
                     fmt::arg("formats", formats), fmt::arg("fields", fields));
}

std::string module_definition(std::string_view path, std::string_view options,
                              std::string_view kernel_text) {
  constexpr std::size_t longest_literal = 4000; // C++98 promises little more.
  std::string lines;
  while (!kernel_text.empty()) {
    const std::string_view line =
        kernel_text.substr(0, std::min(kernel_text.find('\n'), longest_literal) + 1);
    std::string bytes(line);
    std::ranges::replace(bytes, '\0', ' '); // From a comment; it would end the literal.
    lines += fmt::format("    {},\n", string_literal(bytes));
    kernel_text.remove_prefix(line.size());
  }
  return fmt::format(R"(static const char* const brooksim_lines[] = {{
{}    0
}};

static const brooksim_module brooksim_kernels = {{{}, {}, brooksim_lines}};

__attribute__((constructor(101))) static void brooksim_announce() {{
  brooksim_register(&brooksim_kernels);
}}
)",
                     lines, string_literal(path), string_literal(options));
}

} // namespace brooksim
