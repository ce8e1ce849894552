$(BUILD)/src/http/catalogue.o: api/openapi.yaml
