# Installing and packaging. The Makefile includes this, and paths are relative to it.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION = $(shell sed -n 's/.*define RUBE_VERSION "\(.*\)"/\1/p' include/rube.h)

# ---- Under a prefix ------------------------------------------------------------------------------

TO     = $(DESTDIR)$(PREFIX)
TO_LIB = $(DESTDIR)$(LIBDIR)

# These keep their paths, under share/rube and share/doc/rube.
DATA   = $(shell find library models schemas xslt -path models/out -prune -o -type f -print)
MANUAL = LICENSE README.md $(shell find docs -type f)

# $(call copy,FILES,FOLDER) and its opposite, which spares whatever else has been put there.
copy   = $(foreach folder,$(sort $(dir $(1))),install -D -m 644 -t "$(2)/$(folder)" \
    $(foreach file,$(1),$(if $(filter $(folder),$(dir $(file))),$(file))) &&) :
remove = $(RM) $(foreach file,$(1),"$(2)/$(file)") && \
    if [ -d "$(2)" ]; then find "$(2)" -type d -empty -delete; fi

ZSH_FUNCTIONS = share/zsh/site-functions

.PHONY: install uninstall
install: $(BUILD)/rube $(BUILD)/librube.a $(BUILD)/librube.so
	install -D $(BUILD)/rube "$(TO)/bin/rube"
	install -D -m 644 include/rube.h "$(TO)/include/rube.h"
	install -D -m 644 $(BUILD)/librube.a "$(TO_LIB)/librube.a"
	install -D -m 644 $(BUILD)/librube.so "$(TO_LIB)/librube.so.$(VERSION)"
	ln -sf librube.so.$(VERSION) "$(TO_LIB)/$(SONAME)"
	ln -sf $(SONAME) "$(TO_LIB)/librube.so"
	install -d "$(TO_LIB)/pkgconfig" "$(TO)/share/man/man1"
	@sh packaging/pkg-config.sh "$(PREFIX)" "$(LIBDIR)" $(VERSION) $(LIBS) > "$(TO_LIB)/pkgconfig/rube.pc"
	@sh packaging/man.sh $(BUILD)/rube "$(PREFIX)" > "$(TO)/share/man/man1/rube.1"
	@chmod 644 "$(TO_LIB)/pkgconfig/rube.pc" "$(TO)/share/man/man1/rube.1"
	install -D -m 644 packaging/completion.bash "$(TO)/share/bash-completion/completions/rube"
	install -D -m 644 packaging/completion.zsh "$(TO)/$(ZSH_FUNCTIONS)/_rube"
	@$(call copy,$(DATA),$(TO)/share/rube)
	@$(call copy,$(MANUAL),$(TO)/share/doc/rube)

uninstall:
	$(RM) "$(TO)/bin/rube" "$(TO)/include/rube.h" "$(TO)/share/man/man1/rube.1" \
	    "$(TO)/share/bash-completion/completions/rube" "$(TO)/$(ZSH_FUNCTIONS)/_rube"
	$(RM) $(patsubst %,"$(TO_LIB)/%",librube.a librube.so $(SONAME) librube.so.$(VERSION) pkgconfig/rube.pc)
	@$(call remove,$(DATA),$(TO)/share/rube)
	@$(call remove,$(MANUAL),$(TO)/share/doc/rube)

# ---- For Debian ----------------------------------------------------------------------------------

MAINTAINER ?= The rube authors <rube@localhost>
STAGE       = $(abspath $(BUILD))/deb/debian/rube

.PHONY: deb
deb: $(BUILD)/rube $(BUILD)/librube.a $(BUILD)/librube.so
	@$(RM) -r $(BUILD)/deb
	@$(MAKE) --silent install $(^:%=-o %) DESTDIR="$(STAGE)" PREFIX=/usr \
	    LIBDIR=/usr/lib/$$($(CC) -print-multiarch) ZSH_FUNCTIONS=share/zsh/vendor-completions
	@VERSION=$(VERSION) MAINTAINER="$(MAINTAINER)" DUKTAPE=$(DUKTAPE) \
	    X_ITE=$(if $(X_ITE),node_modules/x_ite/dist) sh packaging/deb.sh "$(STAGE)" $(BUILD) $(DEB_FLAGS)

# ---- Into editors --------------------------------------------------------------------------------

# The add-on finds rube where it was built. Blender would exit with 0 if the script failed.
BLENDER ?= blender

.PHONY: blender-zip install-blender
blender-zip: $(BUILD)/rube_blender.zip

$(BUILD)/rube_blender.zip: $(wildcard editors/blender/rube_blender/*.*) LICENSE
	@$(RM) -r $(basename $@) && mkdir -p $(basename $@) && cp $^ $(basename $@)
	$(PYTHON) -m zipfile -c $@ $(basename $@)

install-blender: $(BUILD)/rube_blender.zip $(BUILD)/rube
	$(BLENDER) --background --python-exit-code 1 --python editors/blender/install.py -- $(abspath $^)

# The link lets the extension find this build, whatever PATH the desktop gives Inkscape.
INKSCAPE_PROFILE_DIR ?= $(or $(XDG_CONFIG_HOME),$(HOME)/.config)/inkscape
INKSCAPE_EXTENSION    = $(INKSCAPE_PROFILE_DIR)/extensions/rube

.PHONY: install-inkscape
install-inkscape: $(BUILD)/rube
	install -D -m 644 -t "$(INKSCAPE_EXTENSION)" editors/inkscape/*.inx editors/inkscape/*.py
	ln -sf "$(abspath $<)" "$(INKSCAPE_EXTENSION)/rube"
	@echo "Start Inkscape anew, and look under Extensions > rube."
