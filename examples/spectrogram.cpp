// The spectrogram of a rising tone: 25 ms frames, 10 ms apart, as in speech recognition.
//
// The frames overlap in the signal and are never copied: the hop is only the batch's input stride.
// Hann's window is applied afterwards, where it is a sum of three neighbouring bins.
#include <algorithm>
#include <complex>
#include <cstdio>
#include <kilnfft/kilnfft.hpp>
#include <numbers>
#include <string>

#include "gpu_array.hpp"

namespace {

using Bins = std::vector<std::complex<float>>;

constexpr double sample_rate = 16000;
constexpr std::int64_t frame = 400;
constexpr std::int64_t hop = 160;
constexpr std::int64_t frames = 200;
constexpr std::int64_t bins = frame / 2 + 1;
constexpr double first_hertz = 500;
constexpr double hertz_per_second = 3000;

std::vector<float> rising_tone() {
  std::vector<float> samples((frames - 1) * hop + frame);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double time = static_cast<double>(i) / sample_rate;
    const double turns = (first_hertz + hertz_per_second * time / 2) * time;
    samples[i] = static_cast<float>(std::sin(2 * std::numbers::pi * turns));
  }
  return samples;
}

Bins frames_of(const std::vector<float>& samples) {
  const kilnfft::Plan plan(
      {.kind = kilnfft::Kind::real_to_complex,
       .axes = {{.length = frame}},
       .loops = {{.length = frames, .input_stride = hop, .output_stride = bins}}});
  const GpuArray<float> input(samples);
  const GpuArray<std::complex<float>> output(frames * bins);
  plan.execute(input.data(), output.data());
  return output.to_host();
}

// Of bins 1 to `bins` - 2, which have two neighbours.
std::int64_t loudest_bin(const std::complex<float>* spectrum) {
  const auto windowed = [&](std::int64_t f) {
    return std::abs(0.5F * spectrum[f] - 0.25F * (spectrum[f - 1] + spectrum[f + 1]));
  };
  std::int64_t loudest = 1;
  for (std::int64_t f = 2; f + 1 < bins; ++f) {
    if (windowed(f) > windowed(loudest)) loudest = f;
  }
  return loudest;
}

}  // namespace

int main() {
  try {
    const Bins spectra = frames_of(rising_tone());
    constexpr double bin_hertz = sample_rate / frame;
    double worst = 0;
    for (std::int64_t i = 0; i < frames; ++i) {
      const double time = (static_cast<double>(i * hop) + frame / 2.0) / sample_rate;
      const std::int64_t bin = loudest_bin(&spectra[i * bins]);
      const double hertz = static_cast<double>(bin) * bin_hertz;
      worst = std::max(worst, std::abs(hertz - first_hertz - hertz_per_second * time));
      if (i % 20 == 0)
        std::printf("%5.2f s %5.0f Hz |%s*\n", time, hertz, std::string(bin / 4, ' ').c_str());
    }
    std::printf("every peak is within %.0f Hz of the tone; a bin is %.0f Hz wide\n", worst,
                bin_hertz);
    return worst < 0.6 * bin_hertz ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
