# Each tests/unit/test_*.c and tests/api/test_*.c is a cmocka program. `make unit-NAME` and
# `make api-NAME` run one. The other C files there, and tests/support, are linked into any that
# needs them.

# Public graphs that are not ours to ship. Tests that need them skip where they are absent.
export FAULTLINE_TEST_DATA ?= ../shared/data

TEST_HELPERS := $(filter-out $(wildcard tests/*/test_*.c),$(wildcard tests/support/*.c tests/unit/*.c tests/api/*.c))
UNIT_TESTS := $(patsubst tests/unit/test_%.c,unit-%,$(wildcard tests/unit/test_*.c))
API_TESTS := $(patsubst tests/api/test_%.c,api-%,$(wildcard tests/api/test_*.c))

# Or make would delete them as intermediate files.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
.SECONDARY: $(TEST_PROGRAMS) $(TEST_PROGRAMS:=.o)

$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra $(WERROR)
$(BUILD)/tests/%.o: DEFINES += -I.
$(BUILD)/tests/%.o: CFLAGS := -O1 -g

$(BUILD)/tests/unit/test_out_of_memory: LDFLAGS += -Wl,--wrap=calloc,--wrap=realloc,--wrap=free

$(BUILD)/libtests.a: $(call objects_of,$(TEST_HELPERS))

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(BUILD)/libtests.a $(ARCHIVES)
	@$(LINK) $^ $(LDLIBS) $(shell pkg-config --libs cmocka libcurl) -o $@

.PHONY: test tests
test: ## install missing packages, build, and run the unit and API tests; takes SANITIZE=
	@.ci/packages build client test
	@$(MAKE) --output-sync=target all tests

tests: $(API_TESTS) $(UNIT_TESTS)

unit-%: $(BUILD)/tests/unit/test_%
	@$<

api-%: $(BUILD)/tests/api/test_% $(BUILD)/faultline
	@FAULTLINE_BINARY=$(BUILD)/faultline $<

C_FILES = $(sort $(shell find include src tests api -name '*.[ch]' -not -path '*/node_modules/*'))

# `make tidy/src/core/graph.c` checks one file.
tidy/%:
	@clang-tidy --quiet $* -- $(LANGUAGE) -I. $(TIDY_FLAGS) 2>/dev/null

.PHONY: format lint lint-c lint-shell lint-contract
lint: ## check the style and types of all C, Python, JavaScript and shell, and the contract
	@.ci/packages build test lint peers
	@$(MAKE) --output-sync=target lint-python lint-web lint-shell lint-contract lint-c

lint-c: $(addprefix tidy/,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)
	@.ci/layers

lint-shell:
	shellcheck -x $$(grep -rlE '^#!.*/(env )?(ba)?sh' .ci api docker tests --exclude-dir=node_modules)

lint-contract:
	REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true npx --yes @redocly/cli@2.83.0 lint \
		--extends recommended-strict api/openapi.yaml

format: ## format all C
	clang-format -i $(C_FILES)
