"""What any part needs, and that knows nothing of cores or kernels."""
