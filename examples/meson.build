peaks_source = files('peaks.cpp')

# As a user builds it: the public header and the static library.
executable('peaks', peaks_source, dependencies: kilnfft_dep, link_language: 'cpp')
