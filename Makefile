# `make` builds and installs nothing else. `make help` lists the other targets.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)

.PHONY: all clean
.DELETE_ON_ERROR:
all: harness kernels

include harness/harness.mk
-include kernels/kernels.mk

clean:
	rm -rf $(BUILD)
