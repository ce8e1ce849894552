# The page's files, D3 and the contract as JSON are listed in files.h, which src/http/page.c embeds.

# Debian's node-d3-* packages install here. Each module comes after those that it needs.
D3_FOLDER ?= /usr/share/nodejs
D3_MODULES := array collection color dispatch ease quadtree selection timer drag force \
	interpolate transition zoom
D3_FILES := $(foreach name,$(D3_MODULES),$(D3_FOLDER)/d3-$(name)/dist/d3-$(name).min.js)

WEB_BUILD := $(BUILD)/src/web
WEB_FILES := $(sort $(wildcard $(addprefix src/web/*.,html css js svg))) \
	$(WEB_BUILD)/d3.js $(WEB_BUILD)/openapi.json

$(D3_FILES):
	@test -f $@ || { echo "$@ is missing; .ci/packages build installs it." >&2; exit 1; }

$(WEB_BUILD)/d3.js: $(D3_FILES)
	@mkdir -p $(@D)
	@awk '!/^\/\/# sourceMappingURL/' $^ > $@

$(WEB_BUILD)/openapi.json: api/openapi.yaml
	@mkdir -p $(@D)
	@fy-tool --dump --mode json $< > $@

# The folder is a prerequisite so that a file's removal is noticed.
$(WEB_BUILD)/files.h: $(WEB_FILES) src/web
	@sha256sum $(WEB_FILES) | sed -E 's|^(.{32}).{32}  (.*/(.*\.(.*)))|WEB_FILE("\3", \4, "\2", \1)|' > $@

$(BUILD)/src/http/page.o tidy/src/http/page.c: $(WEB_BUILD)/files.h
$(BUILD)/src/http/page.o tidy/src/http/page.c: DEFINES += -I$(BUILD)/src
