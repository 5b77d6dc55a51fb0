#include "perf/contender.hpp"

#ifndef VKFFT_BACKEND

perf::Transform perf::plan_vkfft(const kilnfft::Problem& /*problem*/, bool /*uses_tables*/) {
  return {};
}

#else

#include <vkFFT.h>

#include <memory>
#include <stdexcept>

#include "lib/problem/arrays.hpp"

namespace perf {
namespace {

// VkFFT keeps pointers to the device, the buffers and their sizes.
struct Application {
  Application() = default;
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() { deleteVkFFT(&state); }

  VkFFTApplication state{};
  CUdevice device = 0;
  pfUINT bytes = 0;
  void* source = nullptr;
  void* target = nullptr;
};

}  // namespace

// Packed complex problems in fp32 or fp64 only.
Transform plan_vkfft(const kilnfft::Problem& problem, bool uses_tables) {
  std::vector<std::int64_t> lengths;
  for (const kilnfft::Dimension& axis : problem.axes) lengths.push_back(axis.length);
  const std::int64_t batch = problem.loops.empty() ? 1 : problem.loops.front().length;
  const kilnfft::Problem packed = kilnfft::Problem::packed(lengths, batch);
  if (problem.axes != packed.axes || (!problem.loops.empty() && problem.loops != packed.loops) ||
      lengths.size() > VKFFT_MAX_FFT_DIMENSIONS || problem.scale != 1 ||
      problem.kind > kilnfft::Kind::inverse || problem.precision > kilnfft::Precision::f64) {
    return {};
  }
  const bool is_inverse = problem.kind == kilnfft::Kind::inverse;
  const bool is_out_of_place = problem.placement == kilnfft::Placement::out_of_place;
  const auto application = std::make_shared<Application>();
  cuCtxGetDevice(&application->device);
  application->bytes = kilnfft::detail::output_array(problem).span().end;

  VkFFTConfiguration configuration{};
  configuration.FFTdim = lengths.size();
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    configuration.size[axis] = lengths[lengths.size() - 1 - axis];
  }
  configuration.numberBatches = batch;
  configuration.doublePrecision = problem.precision == kilnfft::Precision::f64;
  configuration.useLUT = uses_tables ? 1 : -1;
  configuration.makeForwardPlanOnly = !is_inverse;
  configuration.device = &application->device;
  configuration.bufferSize = &application->bytes;
  if (is_out_of_place) {
    // Its inverse reads from `outputBuffer`, and its forward transform from `inputBuffer`.
    (is_inverse ? configuration.isOutputFormatted : configuration.isInputFormatted) = 1;
    configuration.inputBufferSize = configuration.outputBufferSize = &application->bytes;
  }
  if (initializeVkFFT(&application->state, configuration) != VKFFT_SUCCESS) return {};

  return
      [application, is_inverse](std::byte* source, std::byte* target, kilnfft::Stream /*stream*/) {
        application->source = source;
        application->target = target;
        VkFFTLaunchParams launch{};
        launch.buffer = &application->target;
        launch.inputBuffer = launch.outputBuffer = &application->source;
        if (VkFFTAppend(&application->state, is_inverse ? 1 : -1, &launch) != VKFFT_SUCCESS) {
          throw std::runtime_error("VkFFT failed to execute its plan");
        }
      };
}

}  // namespace perf

#endif
