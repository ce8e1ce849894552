STORE_TESTS = $(patsubst tests/unit/test_%.c,unit-%,$(wildcard tests/unit/test_store_*.c))

# The cluster test restarts PostgreSQL, so it runs by itself.
.PHONY: test-postgres test-cluster
test-postgres: ## run the store and API tests on a private PostgreSQL; installs nothing
	@tests/postgres/with-postgres $(MAKE) $(STORE_TESTS) $(API_TESTS)
