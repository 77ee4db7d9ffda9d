# Installation, the source tarball and the Debian package.
PREFIX ?= /usr/local
INSTALL_SCRIPT = BUILD=$(BUILD) PREFIX=$(call quote,$(PREFIX)) DESTDIR=$(call quote,$(DESTDIR)) \
    scripts/install.sh
DIST := sweepbench-$(VERSION)

# A tarball has no git history, so it carries the commit for harness.mk in a file.
ifneq ($(wildcard COMMIT),)
override COMMIT := $(file <COMMIT)
endif

.PHONY: install uninstall dist deb
install: all $(BUILD)/sweepbench.1
	@$(INSTALL_SCRIPT) install

uninstall:
	@$(INSTALL_SCRIPT) uninstall

$(BUILD)/sweepbench.1: $(BUILD)/sweepbench scripts/man-page.sh $(wildcard packaging/*roff*)
	scripts/man-page.sh $(SWEEPBENCH_EMULATOR) $< >$@

dist:
	@test -e .git || { echo 'make dist packs the last commit, so it needs a git checkout.' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'Uncommitted changes are left out.' >&2
	@mkdir -p $(BUILD) && git describe --always --abbrev=12 >$(BUILD)/COMMIT
	@git archive --prefix=$(DIST)/ --add-file=$(BUILD)/COMMIT -o $(BUILD)/$(DIST).tar.gz HEAD
	@echo 'Wrote $(BUILD)/$(DIST).tar.gz'

deb: all $(BUILD)/sweepbench.1
	@$(DEPS) check dpkg
	@BUILD=$(BUILD) VERSION=$(VERSION) scripts/deb.sh
