"""Speed and accuracy measurements. Run `python -m benchmarks`."""
