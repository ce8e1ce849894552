$(BUILD)/tests/api/%: LDLIBS += -lyaml

# The example of the library is built as its readers would build it, from the public headers alone.
$(BUILD)/examples/library: api/examples/library.c $(BUILD)/libfaultline.a
	@mkdir -p $(@D)
	@$(CC) -std=gnu11 -Iinclude $(WARNINGS) $(SANITIZERS) $^ -lsodium -lm -pthread -o $@

api-examples: $(BUILD)/examples/library
