// What a planning call asks for, checked. It is a Problem but for placement and direction, which
// cuFFT leaves until execution.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kilnfft/problem.hpp"
#include "lib/front/failure.hpp"

namespace kilnfft::front {

// A cufftType. The kind of a complex one is `forward`.
struct Type {
  Kind kind = Kind::forward;
  Precision precision = Precision::f32;

  static Type of_code(int code);
  // From three cudaDataTypes.
  static Type of_data(int input, int output, int execution);

  // The kind that an execution's direction makes it.
  [[nodiscard]] Kind kind_for(int direction) const;
  bool operator==(const Type&) const = default;
};

// One side of cufftPlanMany's advanced layout, as it was passed.
template <class Integer>
struct Embedding {
  const Integer* embed = nullptr;
  Integer stride = 1;
  Integer distance = 1;
};

// FFTW's fftw_iodim64.
struct GuruDimension {
  long long length = 1;
  long long input_stride = 1;
  long long output_stride = 1;
};

class Request {
 public:
  template <class Integer>
  Request(int rank, const Integer* lengths, Embedding<Integer> input, Embedding<Integer> output,
          Type type, Integer batch)
      : type_(type), batch_(batch) {
    require(rank >= 1 && rank <= 3, Code::invalid_value, "the rank must be 1, 2 or 3");
    require(lengths != nullptr, Code::invalid_value, "the lengths are a null pointer");
    require((input.embed == nullptr) == (output.embed == nullptr), Code::invalid_value,
            "inembed and onembed must both be null, or neither");
    lengths_.assign(lengths, lengths + rank);
    check_sizes();
    if (input.embed == nullptr) return;
    input_strides_ = strides_of({input.embed, input.embed + rank}, input.stride, input.distance);
    output_strides_ =
        strides_of({output.embed, output.embed + rank}, output.stride, output.distance);
  }

  Request(std::span<const GuruDimension> axes, GuruDimension batch, Type type);

  // Of packed data.
  Request(const std::vector<int>& lengths, int type, int batch)
      : Request(static_cast<int>(lengths.size()), lengths.data(), Embedding<int>{}, {},
                Type::of_code(type), batch) {}

  [[nodiscard]] Type type() const { return type_; }
  // The layout may be one that this placement cannot have.
  [[nodiscard]] Problem problem(Kind kind, Placement placement, double scale) const;
  // Whether its strides are those that null embeds would give.
  [[nodiscard]] bool is_packed(Placement placement) const;
  [[nodiscard]] Problem packed(Kind kind, Placement placement) const;

 private:
  void check_sizes() const;
  // The batch's, then each axis's.
  static std::vector<std::int64_t> strides_of(const std::vector<std::int64_t>& embed,
                                              std::int64_t stride, std::int64_t distance);

  Type type_;
  std::int64_t batch_;
  std::vector<std::int64_t> lengths_;
  std::vector<std::int64_t> input_strides_;  // empty if the embeds were null
  std::vector<std::int64_t> output_strides_;
};

}  // namespace kilnfft::front
