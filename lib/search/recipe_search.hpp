// Turns sketches of recipes for one task into the best few recipes. Every sketch gets a quick
// probe, and only those that come near the best are refined.
#pragma once

#include <vector>

#include "lib/search/kernel_search.hpp"

namespace kilnfft::detail {

class RecipeSearch {
 public:
  // A recipe that takes longer than `limit` is of no use. `earlier` is of the tasks before.
  RecipeSearch(Task task, KernelSearch& kernels, double limit, const Footprint& earlier)
      : task_(std::move(task)),
        kernels_(kernels),
        limit_(limit),
        earlier_(earlier),
        best_(kernels.options.count) {}

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] KernelSearch& kernels() const { return kernels_; }
  [[nodiscard]] const SearchOptions& options() const { return kernels_.options; }
  [[nodiscard]] const CostModel& model() const { return kernels_.model(); }
  [[nodiscard]] const DeviceDescription& device() const { return kernels_.model().device; }
  [[nodiscard]] double best_microseconds() const { return best_.best_microseconds(); }
  [[nodiscard]] bool has_any() const { return !best_.empty(); }
  // Whether no other way to do the problem is known either.
  [[nodiscard]] bool is_last_resort() const { return !has_any() && limit_ == never; }

  // Its data stays in L2 whatever is done, so its launches take most of its time. Fusing or adding
  // passes seldom helps, and choosing could take far longer than running.
  [[nodiscard]] bool is_brief() const;
  // Whether a recipe of such passes could be among the best.
  [[nodiscard]] bool may_take(Passes passes) const;

  // With each size of slice that it could have. Returns false if it is so slow that others like it
  // are not worth a try.
  bool probe(Recipe sketch);

  // Refines the sketches that may yet come under `limit`, each once.
  void refine(double limit, const Footprint& earlier);

  [[nodiscard]] const Shortlist<Recipe>& best() const { return best_; }

 private:
  struct Probed {
    Recipe sketch;
    std::vector<LaunchTraffic> launches;
    double microseconds = never;
  };

  [[nodiscard]] double bar() const { return std::min(limit_, best_.bar()); }
  // These return its time, or some of that if it is hopeless.
  double probe(const Recipe& sketch, std::vector<LaunchTraffic> launches);
  double fill_in(const Probed& probed, Effort effort);

  Task task_;
  KernelSearch& kernels_;
  double limit_;
  Footprint earlier_;
  Shortlist<Recipe> best_;
  std::vector<Probed> probed_;
};

}  // namespace kilnfft::detail
