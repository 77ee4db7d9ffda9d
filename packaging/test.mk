# Each target fetches first and builds in a sub-make, which then sees what was fetched.
# TESTS takes pytest's arguments: make test TESTS='tests/kernels -k saxpy'
PYTEST = BUILD=$(BUILD) SWEEPBENCH_BUILD=$(BUILD) scripts/pytest.sh
AARCH64 = BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar

.PHONY: test test-slurm test-aarch64
test:
	@$(DEPS) get $(BUILD_NEEDS) gnuplot cmocka
	@$(MAKE) $(QUIET_PARALLEL) all unit-tests
	@$(PYTEST) $(TESTS)

test-slurm:
	@test "$$(id -u)" = 0 || { echo 'make test-slurm needs root, to start Slurm.' >&2; exit 1; }
	@$(DEPS) get $(BUILD_NEEDS) gnuplot slurm
	@$(MAKE) $(QUIET_PARALLEL) all
	@SWEEPBENCH_TEST_SLURM=1 TEST_JOBS=1 $(PYTEST) $(or $(TESTS),tests/slurm)

test-aarch64:
	@$(DEPS) get aarch64
	@$(AARCH64) FETCH=unpack scripts/deps.sh get $(BUILD_NEEDS)
	@$(MAKE) $(QUIET_PARALLEL) $(AARCH64) all
	@SWEEPBENCH_EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
	    BUILD=$(BUILD) SWEEPBENCH_BUILD=$(BUILD)/aarch64 scripts/pytest.sh $(or $(TESTS),tests/kernels)
