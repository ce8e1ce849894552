# Debian's interpreter, which is the one that sees the python3-* packages of the peers.
PYTHON ?= /usr/bin/python3

.PHONY: bench cross-check lint-python
bench: $(BUILD)/faultline ## measure everything beside its peer; takes ONLY=a,b SEED=n QUICK=1
	@.ci/packages peers
	@$(PYTHON) tests/bench/bench.py $< $(if $(ONLY),--only $(ONLY)) $(if $(SEED),--seed $(SEED)) \
		$(if $(QUICK),--quick)

cross-check: $(BUILD)/faultline ## check metrics and exports against NetworkX and scikit-learn
	@.ci/packages peers
	@$(PYTHON) tests/bench/cross_check.py $<

RUFF ?= ruff
lint-python:
	cd tests/bench && $(RUFF) check && $(RUFF) format --check && mypy
