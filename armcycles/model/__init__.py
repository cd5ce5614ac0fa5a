"""What users describe in files: cores, kernels, targets and studies."""
