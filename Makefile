# `make help` lists the targets. Folders with rules of their own have a rules.mk.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

# SANITIZE=address,undefined or SANITIZE=thread builds and tests in a folder of its own.
comma := ,
BUILD ?= build$(if $(SANITIZE),/$(firstword $(subst $(comma), ,$(SANITIZE))))
CFLAGS ?= $(if $(SANITIZE),-O1,-O3) -g

LIBRARIES := libmicrohttpd jansson sqlite3 libsodium zlib expat
WITH_POSTGRES ?= $(shell pkg-config --exists libpq 2>/dev/null && echo yes || echo no)
WITH_POSTGRES := $(WITH_POSTGRES)
ifeq ($(WITH_POSTGRES),yes)
LIBRARIES += libpq
DEFINES += -DWITH_POSTGRES
endif

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wvla $(WERROR)
HARDENING := -fstack-protector-strong -fstack-clash-protection -fPIC \
	$(if $(SANITIZE),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)

# Fused multiply-adds would make results depend on the processor.
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -Iinclude -Isrc $(DEFINES) \
	$(shell pkg-config --cflags $(LIBRARIES))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(HARDENING) -fno-semantic-interposition $(SANITIZERS) \
	$(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pie -Wl,-z,relro,-z,now,-z,noexecstack $(SANITIZERS) $(LDFLAGS)
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm -pthread

sources_in = $(sort $(shell find $(1) -name '*.c'))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,src/core src/algorithms))
SERVICE_OBJECTS := $(filter-out $(LIBRARY_OBJECTS) %/main.o,$(call objects_of,$(call sources_in,src)))
ARCHIVES := $(BUILD)/libservice.a $(BUILD)/libfaultline.a

include $(sort $(shell find src -name rules.mk))

.PHONY: all run demo install dist clean help
all: $(BUILD)/faultline $(BUILD)/libfaultline.a ## build the server and the library; installs nothing

# Packages come first and the rest is a second make, which then finds them.
run: ## install missing packages, build, and serve on 127.0.0.1:8080; takes ARGS=
	@.ci/packages build
	@$(MAKE) all
	@exec $(BUILD)/faultline serve $(ARGS)

demo: ## find the communities of the karate club, and print them
	@.ci/packages build client
	@$(MAKE) all
	@api/demo $(BUILD)/faultline

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -c $< -o $@

$(BUILD)/libfaultline.a: $(LIBRARY_OBJECTS)
$(BUILD)/libservice.a: $(SERVICE_OBJECTS)
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/faultline: $(BUILD)/src/main.o $(ARCHIVES)
	@echo "  LD  $@"
	@$(LINK) $^ $(LDLIBS) -o $@

# So that installing libpq later is noticed.
$(call objects_of,$(wildcard src/store/*.c)): $(BUILD)/postgres-$(WITH_POSTGRES).stamp
$(BUILD)/postgres-%.stamp:
	@mkdir -p $(@D) && rm -f $(BUILD)/postgres-*.stamp && touch $@

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*FL_VERSION "\(.*\)"/\1/p' include/faultline/faultline.h)

install: all ## install the server, the library, its headers and faultline.pc; takes PREFIX=
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(BUILD)/faultline
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib' $(BUILD)/libfaultline.a
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include/faultline' include/faultline/*.h
	install -d '$(DESTDIR)$(PREFIX)/lib/pkgconfig'
	sed 's|@PREFIX@|$(abspath $(PREFIX))|; s|@VERSION@|$(VERSION)|' src/faultline.pc.in \
		> '$(DESTDIR)$(PREFIX)/lib/pkgconfig/faultline.pc'

dist: ## pack the last commit as build/faultline-VERSION.tar.gz
	@mkdir -p build
	git archive --prefix=faultline-$(VERSION)/ -o build/faultline-$(VERSION).tar.gz HEAD

include $(sort $(shell find tests -name rules.mk -not -path '*/node_modules/*'))

clean: ## remove all that was built
	rm -rf build

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16

-include $(shell find $(BUILD)/src $(BUILD)/tests -name '*.d' 2>/dev/null)
