# The kernels are built like any file for the baseline, and on x86-64 twice more for wider vectors.

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
KERNEL_FLAGS_avx2 := -mavx2
KERNEL_FLAGS_avx512 := -mavx512f -mavx512dq -mavx512bw

define WIDE_KERNELS
LIBRARY_OBJECTS += $(foreach name,kernel narrow,$(BUILD)/src/algorithms/opinion/$(name)_$(1).o)
$(BUILD)/src/algorithms/opinion/%_$(1).o: src/algorithms/opinion/%.c
	@mkdir -p $$(@D)
	@echo "  CC  $$< ($(1))"
	@$$(COMPILE) $(KERNEL_FLAGS_$(1)) -DVECTORS=$(1) -c $$< -o $$@
endef
$(foreach path,avx2 avx512,$(eval $(call WIDE_KERNELS,$(path))))
endif
