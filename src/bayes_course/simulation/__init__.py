"""Made-up students, for the demo, the tests and the benchmarks."""
