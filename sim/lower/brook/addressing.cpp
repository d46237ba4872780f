#include "sim/lower/brook/addressing.h"

#include "sim/lower/brook/constant_array.h"
#include "sim/lower/brook/shared_array.h"

namespace brooksim::lowering {
namespace {

using core::Op;
using Terms = std::vector<Term>;

Term quotient(Term a, Term b) { return apply(Op::DivideUnsigned, a, b); }
Term remainder(Term a, Term b) { return apply(Op::RemainderUnsigned, a, b); }
Term below(Term a, Term b) { return apply(Op::LessUnsigned, a, b); }

Term clamped(Term i, Term size) {
  const Term capped = select(i < size, i, size - 1);
  return select(i < 0, i.like(0), capped);
}

bool wraps(const Emitter& emitter, std::size_t rank) {
  return emitter.variant.translated && emitter.profile.has(Quirk::WrappingGather) && rank % 2 == 1;
}

/// `b[i]`, or `+b[i]`, which the checker makes a conversion to the same type.
bool is_bare_element(const typed::Expr& expr) {
  const auto* plus = std::get_if<typed::Convert>(&expr.node);
  return plus
             ? plus->implicit && plus->operand->type == expr.type && is_bare_element(*plus->operand)
             : std::holds_alternative<typed::Subscript>(expr.node);
}

/// brcc prints the `b[i]` of `a[b[i]]` as nothing.
Numbers lost_subscript(Emitter& emitter, const typed::Expr& index, Numbers parts, bool in_gather) {
  if (in_gather)
    throw Error(
        Diagnostic{.location = index.location,
                   .message = "brcc 1.4 fails on a gather whose subscript is an array element",
                   .hint = "read the element into a variable first",
                   .offer = emitter.profile.offer_to_switch_off(Quirk::NestedSubscript)});
  for (Number& part : parts) {
    emitter.hazard(Quirk::NestedSubscript, [&] { return truth(part); });
    part.term = part.term.like(0);
  }
  return parts;
}

/// One subscript of a gather. The sampler takes a float, and rounds it down. Address translation
/// takes an int, but three separate subscripts are first gathered into a float3.
Number gather_index(Emitter& emitter, const Number& number, std::size_t rank, bool is_separate) {
  const auto as_float = [&] {
    return Number{settled(convert(emitter, number, Scalar::Float)), Scalar::Float};
  };
  if (wraps(emitter, rank))
    return is_separate ? as_float() : number;
  if (is_real(number.term.kind()))
    return {apply(Op::Floor, as_float().term), Scalar::Float};
  // An integer need not become a float, but a large unsigned one must not turn negative.
  const bool stays_int = rank == 1 && emitter.variant.translated;
  return is_unsigned(number.scalar) && !number.mistaken_for_int && !stays_int ? as_float() : number;
}

/// The subscripts, x first. Outside a gather, a float is truncated.
Terms indices(Emitter& emitter, const typed::Subscript& subscript, const Evaluate& evaluate,
              bool sampled) {
  Numbers numbers;
  for (const typed::Expr& index : subscript.indices) {
    Numbers parts = evaluate(index);
    if (is_bare_element(index) && emitter.profile.has(Quirk::NestedSubscript))
      parts = lost_subscript(emitter, index, std::move(parts), sampled);
    numbers.insert(numbers.begin(), parts.begin(), parts.end());
  }
  Terms result;
  for (Number number : numbers) {
    if (sampled)
      number = gather_index(emitter, number, numbers.size(), subscript.indices.size() > 1);
    result.push_back(settled(convert(emitter, number, Scalar::Int)));
  }
  return result;
}

/// The extent of the buffer behind an array, on the first `rank` axes.
struct ArrayShape {
  Terms sizes;

  ArrayShape(Emitter& emitter, const Array& array, std::size_t rank) {
    for (unsigned axis = 0; axis < rank; ++axis)
      sizes.push_back(emitter.builder.size(array.leaves[0], axis));
  }

  Term contains(const Terms& point) const {
    Term inside = below(point[0], sizes[0]);
    for (std::size_t axis = 1; axis < sizes.size(); ++axis)
      inside = inside & below(point[axis], sizes[axis]);
    return inside;
  }

  Term volume() const { return sizes.size() == 3 ? sizes[0] * sizes[1] * sizes[2] : sizes[0]; }

  Term flatten(const Terms& point) const {
    Term flat = point.back();
    for (std::size_t axis = point.size() - 1; axis-- > 0;)
      flat = flat * sizes[axis] + point[axis];
    return flat;
  }

  Terms split(Term flat) const {
    Terms point;
    for (std::size_t axis = 0; axis + 1 < sizes.size(); ++axis) {
      point.push_back(remainder(flat, sizes[axis]));
      flat = quotient(flat, sizes[axis]);
    }
    point.push_back(flat);
    return point;
  }
};

/// `point`, or what `elsewhere` gives in the rare case that `usual` does not hold.
Terms unless(Term usual, const Terms& point, const std::function<Terms()>& elsewhere) {
  core::Builder& builder = *usual.builder;
  std::vector<core::Variable> variables;
  const auto assign = [&](const Terms& terms) {
    for (std::size_t axis = 0; axis < terms.size(); ++axis)
      builder.write(variables[axis], terms[axis]);
  };
  for (std::size_t axis = 0; axis < point.size(); ++axis)
    variables.push_back(builder.declare(Scalar::Int));
  assign(point);
  builder.artificial_unless(usual, [&] { assign(elsewhere()); });
  Terms result;
  for (const core::Variable variable : variables)
    result.push_back(builder.read(variable));
  return result;
}

/// The width of the 2D buffer that holds a stream under address translation.
Term translated_width(const ArrayShape& shape) {
  const Term count = shape.volume();
  Term width = count;
  for (std::uint32_t side = limits::pitch_alignment; side <= limits::side; side *= 2)
    width = select(count >= side * side, count.like(side), width);
  width = select(count > width * limits::side, count.like(limits::side), width);
  return shape.sizes.size() == 1 ? select(count <= limits::side, count, width) : width;
}

/// The flat index is split by the buffer's width, and only then does each coordinate clamp.
Terms wrapping_gather(Emitter& emitter, const Array& array, const Terms& point) {
  const ArrayShape shape(emitter, array, point.size());
  return unless(shape.contains(point), point, [&] {
    const Term flat = shape.flatten(point);
    const Term width = translated_width(shape);
    const Term row = divide_signed(Op::DivideUnsigned, flat, width);
    const Term column = clamped(flat - row * width, width);
    const Term rows = quotient(shape.volume() + width - 1, width);
    const Term cell = clamped(clamped(row, rows) * width + column, shape.volume());
    emitter.hazard(Quirk::WrappingGather, [&] {
      Terms edge;
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        edge.push_back(clamped(point[axis], shape.sizes[axis]));
      return cell != shape.flatten(edge);
    });
    return shape.split(cell);
  });
}

/// The w-slices of a stream lie one after another on the third axis of its buffer, so the sampler
/// cannot clamp z and w.
Terms on_three_axes(Emitter& emitter, const Array& array, const Terms& point) {
  const Term depth = *array.depth;
  const Term slices = quotient(emitter.builder.size(array.leaves[0], 2), depth);
  const Term z = clamped(point[2], depth), w = clamped(point[3], slices);
  emitter.clamped(array.leaves[0], [&] {
    const Term z_is_outside = z != point[2];
    return z_is_outside | (w != point[3]);
  });
  return {point[0], point[1], w * depth + z};
}

/// The card checks no scatter address, so one past the end of a row may land in the next.
Terms scatter(Emitter& emitter, const Array& array, const Terms& point) {
  ArrayShape shape(emitter, array, point.size());
  if (point.size() == 2)
    shape.sizes[0] =
        (shape.sizes[0] + (limits::pitch_alignment - 1)) & ~(limits::pitch_alignment - 1);
  Term usual = below(point[0], shape.sizes[0]);
  if (point.size() == 3)
    usual = usual & below(point[1], shape.sizes[1]);
  return unless(usual, point, [&] { return shape.split(shape.flatten(point)); });
}

} // namespace

ArrayElement address(Emitter& emitter, const Array& array, const typed::Subscript& subscript,
                     Use use, const Evaluate& evaluate) {
  if (!array.constant_dimensions.empty())
    return {&array,
            {constant_array_index(emitter, array.constant_dimensions, subscript, evaluate)}};

  Terms point = indices(emitter, subscript, evaluate, array.access == core::Access::Gather);
  ArrayElement element{&array};
  if (emitter.variant.mark_hazards && use == Use::Write)
    element.to_check.emplace(point.begin(), point.end());

  if (array.access == core::Access::Shared) {
    const std::optional<Term> slot =
        shared_array_index(emitter, array, subscript.indices[0], point[0], use);
    if (!slot) // The compiler's fault, and not the program's.
      element.to_check.reset();
    point = {slot ? *slot : point[0].like(-1)};
  } else if (array.access == core::Access::Scatter) {
    if (point.size() > 1 && !emitter.variant.keeps_subscripts)
      point = scatter(emitter, array, point);
  } else if (array.depth) {
    point = on_three_axes(emitter, array, point);
  } else if (wraps(emitter, point.size()) && !emitter.variant.keeps_subscripts) {
    point = wrapping_gather(emitter, array, point);
  }
  element.coordinates.assign(point.begin(), point.end());
  return element;
}

} // namespace brooksim::lowering
