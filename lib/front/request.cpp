#include "lib/front/request.hpp"

#include <cufft.h>

#include "kilnfft/error.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/problem/validate.hpp"

namespace kilnfft::front {
namespace {

struct TypesOfPrecision {
  Precision precision;
  cudaDataType real;
  cudaDataType complex;
};

constexpr TypesOfPrecision data_types[] = {{Precision::f32, CUDA_R_32F, CUDA_C_32F},
                                           {Precision::f64, CUDA_R_64F, CUDA_C_64F},
                                           {Precision::f16, CUDA_R_16F, CUDA_C_16F},
                                           {Precision::bf16, CUDA_R_16BF, CUDA_C_16BF}};

}  // namespace

Type Type::of(int code) {
  switch (code) {
    case CUFFT_C2C: return types::c2c;
    case CUFFT_R2C: return types::r2c;
    case CUFFT_C2R: return types::c2r;
    case CUFFT_Z2Z: return types::z2z;
    case CUFFT_D2Z: return types::d2z;
    case CUFFT_Z2D: return types::z2d;
    default: throw Failure(Code::invalid_type, std::to_string(code) + " is not a transform's type");
  }
}

Type Type::of(DataTypes data) {
  const auto [input, output, execution] = data;
  for (const auto& [precision, real, complex] : data_types) {
    const bool computes_so = execution == complex || execution == real ||
                             (precision != Precision::f64 && execution == CUDA_C_32F);
    if (!computes_so) continue;
    if (input == complex && output == complex) return {Kind::forward, precision};
    if (input == real && output == complex) return {Kind::real_to_complex, precision};
    if (input == complex && output == real) return {Kind::complex_to_real, precision};
  }
  throw Failure(
      Code::invalid_type,
      "the input, output and execution types must be of one floating-point precision, and "
      "the input or the output must be complex");
}

Kind Type::kind_for(int direction) const {
  if (detail::is_real(kind)) return kind;
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, Code::invalid_value,
          "the direction must be -1 or 1");
  return direction == CUFFT_FORWARD ? Kind::forward : Kind::inverse;
}

Request::Request(std::span<const GuruDimension> axes, GuruDimension batch, Type type)
    : type_(type),
      batch_(batch.length),
      input_strides_{batch.input_stride},
      output_strides_{batch.output_stride} {
  for (const auto& [length, input, output] : axes) {
    lengths_.push_back(length);
    input_strides_.push_back(input);
    output_strides_.push_back(output);
  }
  check_sizes();
}

Problem Request::packed(Kind kind, Placement placement) const {
  return Problem::packed(lengths_, batch_, type_.precision, kind, placement);
}

Problem Request::problem(Kind kind, Placement placement, double scale) const {
  Problem made = packed(kind, placement);
  made.scale = scale;
  for (std::size_t i = 0; i < input_strides_.size(); ++i) {
    Dimension& dimension = i == 0 ? made.loops.front() : made.axes[i - 1];
    dimension.input_stride = input_strides_[i];
    dimension.output_stride = output_strides_[i];
  }
  return made;
}

bool Request::is_packed(Placement placement) const {
  const Problem given = problem(type_.kind, placement, 1);
  const Problem plain = packed(type_.kind, placement);
  return given.axes == plain.axes && (batch_ == 1 || given.loops == plain.loops);
}

void Request::check_sizes() const {
  require(batch_ > 0, Code::invalid_size, "the batch must be at least 1");
  try {
    detail::validate(packed(type_.kind, Placement::out_of_place));
  } catch (const Error& error) {
    throw Failure(Code::invalid_size, error.what());
  }
}

std::vector<std::int64_t> Request::strides_of(const std::vector<std::int64_t>& embed,
                                              std::int64_t stride, std::int64_t distance) {
  require(stride > 0, Code::invalid_value, "a stride must be at least 1");
  require(distance > 0, Code::invalid_value, "a distance must be at least 1");
  std::vector<std::int64_t> strides(embed.size() + 1, stride);
  strides.front() = distance;
  for (std::size_t axis = embed.size() - 1; axis > 0; --axis) {
    require(embed[axis] > 0, Code::invalid_value, "an embed but the first must be at least 1");
    require(!__builtin_mul_overflow(strides[axis + 1], embed[axis], &strides[axis]),
            Code::invalid_size, "the embeds make a stride that overflows");
  }
  return strides;
}

}  // namespace kilnfft::front
