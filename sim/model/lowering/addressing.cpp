#include "sim/model/lowering/addressing.h"

#include "sim/model/lowering/constant_array.h"
#include "sim/model/lowering/shared_array.h"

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

/// brcc prints the `b[i]` of `a[b[i]]` as nothing.
Numbers lost_subscript(Context& context, const typed::Expr& index, Numbers parts, bool in_gather) {
  if (in_gather)
    throw Error(index.location, "brcc 1.4 fails on a gather whose subscript is an array element",
                "read the element into a variable first, or drop --sdk 1.4");
  for (Number& part : parts) {
    context.hazard(Quirk::NestedSubscript, [&] { return truth(part); });
    part.term = part.term.like(0);
  }
  return parts;
}

/// The subscripts, x first. The sampler rounds a float down; everything else truncates it.
Terms indices(Context& context, const typed::Subscript& subscript, const Evaluate& evaluate,
              bool sampled) {
  Numbers numbers;
  for (const typed::Expr& index : subscript.indices) {
    Numbers parts = evaluate(index);
    if (std::holds_alternative<typed::Subscript>(index.node) &&
        context.profile.has(Quirk::NestedSubscript))
      parts = lost_subscript(context, index, std::move(parts), sampled);
    numbers.insert(numbers.begin(), parts.begin(), parts.end());
  }
  Terms result;
  for (Number number : numbers) {
    if (sampled && is_real(number.term.kind()))
      number = {apply(Op::Floor, convert(context, number, Scalar::Float).term), Scalar::Float};
    result.push_back(settled(convert(context, number, Scalar::Int)));
  }
  return result;
}

/// The extent of the buffer behind an array, on the first `rank` axes.
struct Shape {
  Terms sizes;

  Shape(Context& context, const Array& array, std::size_t rank) {
    for (unsigned axis = 0; axis < rank; ++axis)
      sizes.push_back(context.builder.size(array.leaves[0], axis));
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
  builder.branch(usual, {}, [&] { assign(elsewhere()); });
  Terms result;
  for (const core::Variable variable : variables)
    result.push_back(builder.read(variable));
  return result;
}

/// The width of the 2D buffer that holds a stream under address translation.
Term translated_width(const Shape& shape) {
  const Term count = shape.volume();
  Term width = count;
  for (std::uint32_t side = limits::pitch_alignment; side <= limits::side; side *= 2)
    width = select(count >= side * side, count.like(side), width);
  width = select(count > width * limits::side, count.like(limits::side), width);
  return shape.sizes.size() == 1 ? select(count <= limits::side, count, width) : width;
}

/// The flat index is split by the buffer's width, and only then does each coordinate clamp.
Terms wrapping_gather(Context& context, const Array& array, const Terms& point) {
  const Shape shape(context, array, point.size());
  return unless(shape.contains(point), point, [&] {
    const Term flat = shape.flatten(point);
    const Term width = translated_width(shape);
    const Term row = divide_signed(Op::DivideUnsigned, flat, width);
    const Term column = clamped(flat - row * width, width);
    const Term rows = quotient(shape.volume() + width - 1, width);
    const Term cell = clamped(clamped(row, rows) * width + column, shape.volume());
    context.hazard(Quirk::WrappingGather, [&] {
      Terms edge;
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        edge.push_back(clamped(point[axis], shape.sizes[axis]));
      return cell != shape.flatten(edge);
    });
    return shape.split(cell);
  });
}

/// The card checks no scatter address, so one past the end of a row may land in the next.
Terms scatter(Context& context, const Array& array, const Terms& point, Use use) {
  Shape shape(context, array, point.size());
  if (point.size() == 2)
    shape.sizes[0] =
        (shape.sizes[0] + (limits::pitch_alignment - 1)) & ~(limits::pitch_alignment - 1);
  Term usual = below(point[0], shape.sizes[0]);
  if (point.size() == 3)
    usual = usual & below(point[1], shape.sizes[1]);
  return unless(usual, point, [&] {
    if (context.variant.mark_hazards && use == Use::Write) {
      // Out of range, this store does nothing but show the sanitizer what the program asked for.
      const Numeric format = context.builder.kernel().memories[index(array.leaves[0])].format;
      const core::Value zero = context.builder.literal(core::kind_of(format.scalar), 0);
      context.builder.store(array.leaves[0], {point.begin(), point.end()}, {format.width, zero});
    }
    return shape.split(shape.flatten(point));
  });
}

Terms coordinates(Context& context, const Array& array, const typed::Subscript& subscript, Use use,
                  const Evaluate& evaluate) {
  if (!array.constant_dimensions.empty())
    return {constant_array_index(context, array.constant_dimensions, subscript, evaluate)};

  Terms point = indices(context, subscript, evaluate, array.access == core::Access::Gather);
  if (point.size() == 4) // a stream of rank 4 shows as one of rank 3
    point.pop_back();
  if (array.access == core::Access::Shared)
    return {shared_array_index(context, array, subscript.indices[0], point[0], use)};
  if (array.access == core::Access::Scatter)
    return point.size() == 1 ? point : scatter(context, array, point, use);
  const bool wraps = context.variant.translated && context.profile.has(Quirk::WrappingGather);
  return wraps && point.size() != 2 ? wrapping_gather(context, array, point) : point;
}

} // namespace

Element address(Context& context, const Array& array, const typed::Subscript& subscript, Use use,
                const Evaluate& evaluate) {
  const Terms point = coordinates(context, array, subscript, use, evaluate);
  return {&array, {point.begin(), point.end()}};
}

} // namespace brooksim::lowering
