$(BUILD)/src/samples/built_in.o: $(wildcard src/samples/data/*.json)
