# Debian's interpreter, which is the one that sees the python3-* packages of the peers.
PYTHON ?= /usr/bin/python3

.PHONY: bench cross-check lint-python
bench: ## measure everything beside its peer; takes ONLY=a,b SEED=n QUICK=1
	@.ci/packages build peers
	@$(MAKE) -s all
	@$(PYTHON) tests/bench/bench.py $(BUILD)/faultline $(if $(ONLY),--only $(ONLY)) \
		$(if $(SEED),--seed $(SEED)) $(if $(QUICK),--quick)

cross-check: $(BUILD)/faultline ## check metrics and exports against NetworkX and scikit-learn
	@.ci/packages peers
	@$(PYTHON) tests/bench/cross_check.py $<

# Debian 12 has no ruff, so it comes from conda-forge where it is not installed.
RUFF := $(or $(shell command -v ruff),$(CURDIR)/build/ruff/bin/ruff)
$(CURDIR)/build/ruff/bin/ruff:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/ruff --channel conda-forge ruff=0.16

lint-python: $(RUFF)
	cd tests/bench && $(RUFF) check && $(RUFF) format --check && mypy
