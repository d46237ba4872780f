// Where the kernels and their types lie in the text, for brcc, which passes the rest through.
#pragma once

#include "base/source.h"
#include "grammar/brook/type.h"

namespace brooksim {

/// Bytes `begin` up to `end` of `file->text`. Text that a macro made stands for the whole call.
struct Span {
  const SourceFile* file = nullptr;
  std::size_t begin = 0, end = 0;
};

/// A declaration at file scope of a typedef, struct or enum that kernels could use.
struct TypeDefinition {
  Span span;
  std::string text;                ///< Preprocessed, with its `;`.
  const Struct* defines = nullptr; ///< Null unless it has a struct's body.
};

/// An #include of one of the user's files.
struct Inclusion {
  Span directive;
  const SourceFile* file = nullptr;
};

/// Each list is in the order of reading.
struct Outline {
  std::vector<Span> kernels; ///< Definitions and prototypes, with their attributes.
  std::vector<TypeDefinition> types;
  std::vector<Inclusion> includes;
  std::vector<Span> attributes;            ///< Each `__attribute__`, which preprocessing drops.
  std::vector<std::string> stanford_names; ///< Those that the file uses: see stanford_names.h.
  /// The kernels and types, preprocessed. `compile_kernel_text` needs no file and no macro to make
  /// the same kernels of it, with the same locations and source lines.
  std::string kernel_text;
};

} // namespace brooksim
