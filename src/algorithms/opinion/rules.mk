# kernel.c is built like any file for the baseline, and on x86-64 twice more for wider vectors.

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
WIDE_KERNELS := $(foreach path,avx2 avx512,$(BUILD)/src/algorithms/opinion/kernel_$(path).o)
LIBRARY_OBJECTS += $(WIDE_KERNELS)

KERNEL_FLAGS_avx2 := -mavx2
KERNEL_FLAGS_avx512 := -mavx512f -mavx512dq

$(WIDE_KERNELS): $(BUILD)/src/algorithms/opinion/kernel_%.o: src/algorithms/opinion/kernel.c
	@mkdir -p $(@D)
	@echo "  CC  $< ($*)"
	@$(COMPILE) $(KERNEL_FLAGS_$*) -DKERNEL=fl_kernel_$* -c $< -o $@
endif
