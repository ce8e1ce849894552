# loops.c is built like any file for the baseline, and on x86-64 once more for AVX-512.

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
WIDE_LOOPS := $(BUILD)/src/algorithms/information/loops_avx512.o
LIBRARY_OBJECTS += $(WIDE_LOOPS)

$(WIDE_LOOPS): src/algorithms/information/loops.c
	@mkdir -p $(@D)
	@echo "  CC  $< (avx512)"
	@$(COMPILE) -mavx512f -mavx512dq -DLOOPS=fl_loops_avx512 -c $< -o $@
endif
