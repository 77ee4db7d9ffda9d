# `make bench` measures the harness itself. It needs hyperfine, and about 1 GB of disk for a minute.
.PHONY: bench bench-observers
bench: harness
	python3 tests/bench/bench.py $(BUILD)/sweepbench

# `make bench-tune` replays generated tuning spaces, or with SPACES=FOLDER the CSV tables there.
.PHONY: bench-tune
bench-tune: $(BUILD)/bench-tune
	$(BUILD)/bench-tune $(SPACES)

$(BUILD)/bench-%: tests/bench/%.c $(wildcard tests/*/*.h) $(BUILD)/obj/libharness.a
	$(CC) $(HARNESS_FLAGS) $(LDFLAGS) $< $(BUILD)/obj/libharness.a $(HARNESS_LIBS) -o $@

# `make bench-compare TRACES=FOLDER` replays `compare` on real timings.
.PHONY: bench-compare
bench-compare: $(BUILD)/bench-compare
	$(BUILD)/bench-compare $(TRACES)

# `make bench-observers` holds the observers to programs whose faults are known. It needs a quiet
# machine with four cores or more.
bench-observers: harness
	python3 tests/bench/observers.py $(BUILD)/sweepbench
