#include "tests/support/graphs.hpp"

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

#include "tests/emulator/emulated_device.hpp"
#include "tests/support/testbed.hpp"

namespace support {
namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

Replay capture(kilnfft::Stream stream, const std::function<void()>& enqueue) {
  if (auto* emulated = dynamic_cast<emulator::EmulatedDevice*>(&test_device()))
    return emulated->capture(stream, enqueue);
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  cudaGraph_t graph = nullptr;
  require(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t made = nullptr;
  require(cudaGraphInstantiate(&made, graph));
  require(cudaGraphDestroy(graph));
  return [owned = std::shared_ptr<CUgraphExec_st>(made, cudaGraphExecDestroy)](
             kilnfft::Stream target) { require(cudaGraphLaunch(owned.get(), target)); };
}

}  // namespace support
