// A file that holds some text for as long as a test needs it.
#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace support {

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& text) { std::ofstream(path) << text; }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::remove(path.c_str()); }

  const std::string path = std::filesystem::temp_directory_path() /
                           ("kilnfft-" + std::to_string(std::random_device{}()) + ".txt");
};

}  // namespace support
