STORE_TESTS = $(filter unit-store_%,$(UNIT_TESTS))

$(BUILD)/tests/postgres/%: LDLIBS += -lyaml

# The cluster test stops PostgreSQL, so it runs by itself.
.PHONY: test-postgres test-cluster
test-postgres: ## run the store, API and cluster tests on a private PostgreSQL
	@.ci/packages build client test libpq postgres
	@tests/postgres/with-postgres $(MAKE) --output-sync=target $(STORE_TESTS) $(API_TESTS)
	@$(MAKE) test-cluster

test-cluster: $(BUILD)/tests/postgres/test_cluster $(BUILD)/faultline
	@FAULTLINE_BINARY=$(BUILD)/faultline tests/postgres/with-postgres $<
