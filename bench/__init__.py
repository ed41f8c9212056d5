"""`make bench`: Plimsoll beside its alternatives, in one run. docs/benchmarks.md gives the method."""
