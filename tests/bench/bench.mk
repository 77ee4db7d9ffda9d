# `make bench` measures the harness itself. It needs hyperfine, and about 1 GB of disk for a minute.
.PHONY: bench
bench: harness
	python3 tests/bench/bench.py $(BUILD)/sweepbench
