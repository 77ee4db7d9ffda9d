# `make bench` measures the harness itself. It needs hyperfine, and about 1 GB of disk for a minute.
.PHONY: bench bench-observers bench-profile
bench: harness
	python3 tests/bench/bench.py $(BUILD)/sweepbench

# `make bench-tune` replays generated tuning spaces, or with SPACES=FOLDER the CSV tables there.
.PHONY: bench-tune
bench-tune: $(BUILD)/bench-tune
	$(BUILD)/bench-tune $(SPACES)

# `make bench-tune-peer` holds `tune` against Kernel Tuner. It needs a GPU, CuPy and Kernel Tuner.
.PHONY: bench-tune-peer
bench-tune-peer: harness
	python3 tests/bench/tune_peer.py $(BUILD)/sweepbench

$(BUILD)/bench-%: tests/bench/%.c $(wildcard tests/*/*.h) $(BUILD)/obj/libharness.a
	$(CC) $(HARNESS_FLAGS) $(LDFLAGS) $< $(BUILD)/obj/libharness.a $(HARNESS_LIBS) -o $@

# `make bench-compare TRACES=FOLDER` replays `compare` on real timings.
.PHONY: bench-compare
bench-compare: $(BUILD)/bench-compare
	$(BUILD)/bench-compare $(TRACES)

# `make bench-precision TRACES=FOLDER` rehearses "precision" and "paired" on real costs and noise.
.PHONY: bench-precision
bench-precision: $(BUILD)/bench-precision
	$(BUILD)/bench-precision $(TRACES)
$(BUILD)/bench-precision: private HARNESS_LIBS += -lcmocka

# `make bench-revisions TRACES=FOLDER` rehearses `bisect` and histories on made-up and real noise.
.PHONY: bench-revisions
bench-revisions: $(BUILD)/bench-revisions
	$(BUILD)/bench-revisions $(TRACES)
$(BUILD)/bench-revisions: private HARNESS_LIBS += -lcmocka

# `make bench-observers` holds the observers to programs whose faults are known. It needs a quiet
# machine with four cores or more.
bench-observers: harness
	python3 tests/bench/observers.py $(BUILD)/sweepbench

# `make bench-profile` does the same for `profile`. It also needs TBB and rustc.
bench-profile: harness
	python3 tests/bench/profile.py $(BUILD)/sweepbench

# `make bench-inputs` measures what tracing costs, and tries it on real programs. It needs NumPy.
.PHONY: bench-inputs
bench-inputs: harness
	python3 tests/bench/inputs.py $(BUILD)/sweepbench

# `make bench-time` holds `time` against hyperfine.
.PHONY: bench-time
bench-time: harness
	python3 tests/bench/time_command.py $(BUILD)/sweepbench
