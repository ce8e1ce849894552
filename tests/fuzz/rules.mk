# One libFuzzer target for each parser, under ASan and UBSan, seeded from tests/samples.
# `make fuzz-gml FUZZ_SECONDS=300` runs one. A failing input is saved in $(FUZZ_BUILD), and the
# target there takes its path to repeat the failure.

FUZZ_SECONDS ?= 5
FUZZ_CC ?= clang
FUZZ_BUILD := build/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

# A target's name is its `format=`, and its value is the endings of its seeds.
FUZZ_FORMATS := json edgelist graphml gexf gml pajek mtx
FUZZ_SEEDS_edgelist := csv txt
FUZZ_SEEDS_pajek := net

FUZZ_OBJECTS := $(patsubst %.c,$(FUZZ_BUILD)/%.o,src/formats/read.c src/support/options.c \
	$(call sources_in,src/core src/formats/readers))

$(FUZZ_OBJECTS): $(FUZZ_BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@$(FUZZ_CC) $(LANGUAGE) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(FUZZ_FORMATS:%=$(FUZZ_BUILD)/%): $(FUZZ_BUILD)/%: tests/fuzz/fuzz_reader.c $(FUZZ_OBJECTS)
	@echo "  LD  $@"
	@$(FUZZ_CC) $(LANGUAGE) $(FUZZ_FLAGS) -fsanitize=fuzzer -DFUZZ_FORMAT='"$*"' $^ $(LDLIBS) -o $@

.PHONY: fuzz $(FUZZ_FORMATS:%=fuzz-%)
fuzz: $(FUZZ_FORMATS:%=fuzz-%) ## fuzz each parser for FUZZ_SECONDS (needs clang)

$(FUZZ_FORMATS:%=fuzz-%): fuzz-%: $(FUZZ_BUILD)/%
	@mkdir -p $<.corpus
	@cp $(foreach ending,$(or $(FUZZ_SEEDS_$*),$*),tests/samples/*.$(ending)) $<.corpus
	@$< $<.corpus -dict=tests/fuzz/words.dict -max_total_time=$(FUZZ_SECONDS) -max_len=2048 \
		-timeout=20 -artifact_prefix=$<- >$<.log 2>&1 || { tail -n 60 $<.log; exit 1; }
	@echo "  FUZZ $*: $$(tail -n 1 $<.log)"

-include $(FUZZ_OBJECTS:.o=.d)
