#include <cufftXt.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "perf/contender.hpp"

namespace perf {
namespace {

using kilnfft::Dimension;
using kilnfft::Problem;

// One side's layout in cufftPlanMany's terms.
struct Embedding {
  std::vector<long long> embed;
  long long stride = 1;
  long long distance = 1;
};

std::optional<Embedding> embedding(const Problem& problem, std::int64_t Dimension::* stride) {
  Embedding side{.embed = {problem.axes.front().length}, .stride = problem.axes.back().*stride};
  for (std::size_t axis = 1; axis < problem.axes.size(); ++axis) {
    const std::int64_t outer = problem.axes[axis - 1].*stride;
    const std::int64_t inner = problem.axes[axis].*stride;
    if (inner <= 0 || outer % inner != 0) return {};
    side.embed.push_back(outer / inner);
  }
  side.distance = problem.loops.empty() ? side.embed.front() * (problem.axes.front().*stride)
                                        : problem.loops.front().*stride;
  return side;
}

struct Handle {
  Handle() { cufftCreate(&id); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { cufftDestroy(id); }

  cufftHandle id = CUFFT_PLAN_NULL;
};

}  // namespace

Transform plan_cufft(const Problem& problem) {
  auto input = embedding(problem, &Dimension::input_stride);
  auto output = embedding(problem, &Dimension::output_stride);
  if (!input || !output || problem.loops.size() > 1 || problem.scale != 1) return {};

  std::vector<long long> lengths;
  lengths.reserve(problem.axes.size());
  for (const Dimension& axis : problem.axes) lengths.push_back(axis.length);
  const long long batch = problem.loops.empty() ? 1 : problem.loops.front().length;
  // With no embeds, cuFFT takes its paths for packed data.
  const Problem packed = Problem::packed({lengths.begin(), lengths.end()}, batch);
  const bool is_packed =
      problem.axes == packed.axes && (batch == 1 || problem.loops == packed.loops);
  const cudaDataType type = problem.precision == kilnfft::Precision::f32 ? CUDA_C_32F : CUDA_C_64F;

  const auto handle = std::make_shared<Handle>();
  std::size_t workspace_bytes = 0;
  if (cufftXtMakePlanMany(handle->id, static_cast<int>(lengths.size()), lengths.data(),
                          is_packed ? nullptr : input->embed.data(), input->stride, input->distance,
                          type, is_packed ? nullptr : output->embed.data(), output->stride,
                          output->distance, type, batch, &workspace_bytes, type) != CUFFT_SUCCESS) {
    return {};
  }
  const int direction = problem.kind == kilnfft::Kind::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
  return [handle, direction](std::byte* source, std::byte* target) {
    if (cufftXtExec(handle->id, source, target, direction) != CUFFT_SUCCESS) {
      throw std::runtime_error("cuFFT failed to execute its plan");
    }
  };
}

}  // namespace perf
