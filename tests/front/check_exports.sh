#!/usr/bin/env bash
# check_exports.sh LIBRARY NVCC...: it exports what cuFFT 12.5 does, versioned, and no more. That is
# the functions of cufftXt.h, and those of undeclared_exports.txt. It needs no library that cuFFT
# does not.
set -euo pipefail
library=$1
shift

expected=$("$@" -E -x c++ -DCUFFTAPI= --pre-include cufftXt.h /dev/null |
  grep -oP '^\s*cufftResult\s+\K\w+(?=\s*\()' | cat - "$(dirname "$0")/undeclared_exports.txt" |
  sed 's/$/@@libcufft.so.12/' | sort -u)
exported=$(nm --dynamic --defined-only "$library" | awk '$2 != "A" { print $3 }' | sort)
diff <(echo "$expected") <(echo "$exported")
diff /dev/null <(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^(lib(c|m|dl|rt|pthread|gcc_s)\.|ld-)/')
