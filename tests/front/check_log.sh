#!/usr/bin/env bash
# check_log.sh COMMAND...: it plans 100003 points and runs them with no work area.
set -euo pipefail

[[ $(KILNFFT_LOG=0 "$@" 2>&1) != *kilnFFT:* ]]
[[ $(KILNFFT_LOG=1 "$@" 2>&1) == *"kilnFFT: c2c f32 100003"*"cufftExecC2C returns 13: "*"no work area"* ]]
