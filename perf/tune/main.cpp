// kilnfft-tune: times the current GPU, and writes its cost table.
#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iostream>

#include "lib/gpu/cost_models.hpp"
#include "lib/gpu/device.hpp"
#include "perf/output_file.hpp"
#include "perf/statistics.hpp"
#include "perf/tune/ceilings.hpp"
#include "perf/tune/fit.hpp"
#include "perf/tune/table_of.hpp"

namespace {

namespace options = boost::program_options;
using namespace kilnfft::detail;

// Shares out the time, and reports how it is going.
class Timetable {
 public:
  Timetable(double seconds, const perf::Sampler& sampler) : seconds_(seconds), sampler_(sampler) {}

  // The phase may go on until this share of the whole time has passed.
  std::function<bool()> phase(const char* name, double until) {
    report(name);
    return [this, name, until] {
      constexpr double seconds_between_reports = 5;
      if (elapsed() > reported_ + seconds_between_reports) report(name);
      return elapsed() < until * seconds_;
    };
  }

  void report(const std::string& text) {
    reported_ = elapsed();
    fmt::print("{:4.0f} s {:6} timings  {}\n", reported_, sampler_.samples().size(), text);
    std::fflush(stdout);
  }

 private:
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  double seconds_;
  const perf::Sampler& sampler_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double reported_ = 0;
};

// The second round of problems goes where the first round's model is tempted.
CostTable tune(const DeviceDescription& device, double seconds) {
  fmt::print("Tuning the {} for up to {} s; nothing else should use it meanwhile\n", device.name,
             seconds);
  perf::Sampler sampler;
  Timetable timetable(seconds, sampler);
  CostModel model = cost_model_of({device, perf::measure_ceilings(device)});
  timetable.report(fmt::format("DRAM {:.0f} GB/s, L2 {:.0f} GB/s, a launch {:.1f} us",
                               model.ceilings.dram_bytes_per_second / 1e9,
                               model.ceilings.l2_bytes_per_second / 1e9,
                               model.ceilings.launch_microseconds));
  sampler.time_kernels(model, timetable.phase("timing each kernel", 0.4));
  sampler.time_problems(model, timetable.phase("timing random problems", 0.5));
  perf::fit(model, sampler.samples(), timetable.phase("fitting", 0.58));
  sampler.time_problems(model, timetable.phase("timing the model's choices", 0.88));
  const std::vector<double> errors =
      perf::fit(model, sampler.samples(), timetable.phase("fitting", 0.95));
  if (errors.empty()) throw std::runtime_error("nothing could be timed in so few seconds");
  timetable.report(fmt::format("error on these: median {:.1f}%, 90th percentile {:.1f}%",
                               100 * perf::quantile(errors, 0.5),
                               100 * perf::quantile(errors, 0.9)));
  return perf::table_of(model);
}

void run(int argc, char** argv) {
  std::string path;
  int seconds = 0;
  options::options_description known("Usage: kilnfft-tune [OPTION]... [FILE]");
  auto add = known.add_options();
  add("output", options::value(&path)->default_value("gpu.costs")->value_name("FILE"),
      "the table to write");
  add("seconds", options::value(&seconds)->default_value(170)->value_name("N"), "how long to take");
  add("help", "print this");
  options::variables_map given;
  store(options::command_line_parser(argc, argv)
            .options(known)
            .positional(options::positional_options_description().add("output", 1))
            .run(),
        given);
  notify(given);
  if (given.contains("help")) {
    std::cout << known;
    return;
  }
  if (seconds < 10 || seconds > 3600) throw std::invalid_argument("--seconds must be 10 to 3600");
  perf::check_replaceable(path, "kilnfft-costs", "cost table");
  const DeviceDescription& device = current_device().description();
  if (device.lacks_machine_code) {
    throw std::runtime_error(
        fmt::format("this build is not for the {}: configure it with -Darchitectures={}",
                    device.name, device.compute_capability));
  }
  if (!std::ofstream(path, std::ios::app)) throw std::invalid_argument("cannot write " + path);

  // The tuner's own plans must not depend on the table that it is to replace.
  substitute_cost_model(device, std::make_shared<CostModel>(cost_model_of({device})));
  const std::string text = to_string(tune(device, seconds));
  if (!(std::ofstream(path) << text << std::flush))
    throw std::invalid_argument("cannot write " + path);
  fmt::print("Wrote {}. To plan by it, set KILNFFT_COSTS to its path.\n", path);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kilnfft-tune: %s\n", error.what());
    return 2;
  }
}
