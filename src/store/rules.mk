$(BUILD)/src/store/schema.o: $(wildcard migrations/*.sql)
