# The harness, its two helper programs and its unit tests. None of them links OpenMP or CUDA.
HARNESS_FLAGS = -std=c11 -D_GNU_SOURCE -Iharness -Itracers $(CPPFLAGS) $(CFLAGS) $(WARNINGS)
# Debian names Lua's header folder and its library by version. Others do not.
LUA = $(shell $(CC) $(CPPFLAGS) -E -include lua5.4/lua.h -x c /dev/null >/dev/null 2>&1 && \
    echo lua5.4 || echo lua)
HARNESS_LIBS = -lcjson -lhwloc -l$(LUA) -lpcre2-8 -lutf8proc -lxxhash -lm -ldl

harness_objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CLI_SOURCES := $(wildcard harness/cli/*.c)
LAUNCHER_SOURCES := $(wildcard harness/measure/launcher/*.c)
HOLDER_SOURCES := $(wildcard harness/measure/cuda_holder/*.c)
PROGRAM_SOURCES := $(CLI_SOURCES) $(LAUNCHER_SOURCES) $(HOLDER_SOURCES)
LIBRARY_SOURCES := $(filter-out $(PROGRAM_SOURCES),\
    $(wildcard harness/*/*.c harness/*/*/*.c harness/*/*/*/*.c))
HARNESS_OBJECTS := $(call harness_objects,$(PROGRAM_SOURCES) $(LIBRARY_SOURCES))
GENERATED_OBJECTS := $(BUILD)/obj/version.o $(BUILD)/obj/page_files.o
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))

.PHONY: harness unit-tests harness-always
harness: $(BUILD)/sweepbench $(BUILD)/sweep-launcher $(BUILD)/sweep-cuda
unit-tests: $(UNIT_TESTS)

# $(call write_if_changed,TEXT) leaves the target's date alone unless TEXT is new.
write_if_changed = mkdir -p $(@D) && printf '%s\n' $(1) | cmp -s - $@ || printf '%s\n' $(1) >$@

$(BUILD)/obj/harness.flags: harness-always
	@$(call write_if_changed,$(call quote,$(CC) $(HARNESS_FLAGS) $(LDFLAGS)))

COMMIT := $(or $(shell test -e .git && git describe --always --dirty --abbrev=12 2>/dev/null),unknown)
$(BUILD)/obj/version.c: harness-always
	@$(call write_if_changed,'const char sweepbench_version[] = "$(VERSION)";' \
	    'const char sweepbench_commit[] = "$(COMMIT)";')

$(HARNESS_OBJECTS): $(BUILD)/obj/%.o: %.c $(BUILD)/obj/harness.flags
	@mkdir -p $(@D)
	$(CC) $(HARNESS_FLAGS) -MMD -MP -c $< -o $@

# Each of the page's files becomes a string named after it: style.css gives style_css.
$(BUILD)/obj/page_files.c: $(wildcard harness/report/page/*.css harness/report/page/*.js)
	@mkdir -p $(@D)
	@for file in $^; do \
	    echo "const char $$(basename $$file | tr . _)[] = \"\""; \
	    od -An -v -to1 $$file | sed 's/ /\\/g; s/.*/"&"/'; \
	    echo ';'; \
	done >$@

$(GENERATED_OBJECTS): %.o: %.c $(BUILD)/obj/harness.flags
	$(CC) $(HARNESS_FLAGS) -c $< -o $@

$(BUILD)/obj/libharness.a: $(call harness_objects,$(LIBRARY_SOURCES)) $(GENERATED_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/sweepbench: $(call harness_objects,$(CLI_SOURCES)) $(BUILD)/obj/libharness.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

# Not named sweepbench-*, so that `pkill -9 sweepbench` leaves it alive to clean up.
$(BUILD)/sweep-launcher: $(call harness_objects,$(LAUNCHER_SOURCES)) $(BUILD)/obj/libharness.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/sweep-cuda: $(call harness_objects,$(HOLDER_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ldl -o $@

$(UNIT_TESTS): $(BUILD)/tests/%: tests/unit/%.c $(BUILD)/obj/libharness.a
	@mkdir -p $(@D)
	$(CC) $(HARNESS_FLAGS) -MMD -MP $(LDFLAGS) $< $(BUILD)/obj/libharness.a \
	    $(HARNESS_LIBS) -lcmocka -o $@

-include $(HARNESS_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
