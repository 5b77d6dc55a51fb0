// Turns sketches of recipes for one task into the best few recipes. Every sketch gets a quick
// probe, and only those that come near the best are refined.
#pragma once

#include <vector>

#include "lib/leaf_chooser.hpp"

namespace kilnfft::detail {

class RecipeSearch {
 public:
  // A recipe that takes longer than `limit` is of no use.
  RecipeSearch(Task task, LeafChooser& chooser, double limit)
      : task_(std::move(task)), chooser_(chooser), limit_(limit), best_(chooser.count()) {}

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] LeafChooser& chooser() const { return chooser_; }
  [[nodiscard]] const DeviceDescription& device() const { return chooser_.model().device; }
  [[nodiscard]] bool has_any() const { return !best_.empty(); }
  [[nodiscard]] bool has_limit() const { return limit_ < never; }

  // Whether so many passes, over so many times the data, could be among the best.
  [[nodiscard]] bool may_take(int passes, double padding = 1) const;
  // The same if two of them are fused.
  [[nodiscard]] bool may_fuse(int passes) const;

  // With each size of slice that it could have.
  void probe(Recipe sketch);

  Shortlist<Recipe> finish() &&;

 private:
  struct Probed {
    Recipe sketch;
    std::vector<LaunchRequest> launches;
    double microseconds = never;
  };

  [[nodiscard]] double bar() const { return std::min(limit_, best_.bar()); }
  void probe(const Recipe& sketch, std::vector<LaunchRequest> launches);
  // Returns the best time, or `never` if that is out of reach.
  double fill_in(const Probed& probed, Effort effort);

  Task task_;
  LeafChooser& chooser_;
  double limit_;
  Shortlist<Recipe> best_;
  std::vector<Probed> probed_;
};

}  // namespace kilnfft::detail
