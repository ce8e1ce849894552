BROWSER_TOOLS := tests/browser/node_modules/.bin
BROWSER_INSTALLED := tests/browser/node_modules/.package-lock.json
PRETTIER := $(BROWSER_TOOLS)/prettier --print-width 100 --log-level warn \
	'src/web/*.{js,ts,css,html}' 'tests/browser/*.js'

$(BROWSER_INSTALLED): tests/browser/package-lock.json
	npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund

.PHONY: test-browser lint-web format-web
test-browser: ## install missing packages, build, and test the explorer in headless Chromium
	@.ci/packages build client browser
	@$(MAKE) all $(BROWSER_INSTALLED)
	FAULTLINE_BINARY=$(BUILD)/faultline node --test tests/browser/*.test.js

lint-web: $(BROWSER_INSTALLED)
	$(BROWSER_TOOLS)/tsc --project tests/browser
	$(BROWSER_TOOLS)/eslint --config tests/browser/eslint.config.js src/web tests/browser
	$(PRETTIER) --check

format-web: $(BROWSER_INSTALLED) ## format the explorer and its tests
	$(PRETTIER) --write
