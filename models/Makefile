# Builds animations, tables and conversions of some of these models, into out/. rube lists the files
# that each was made from, so saving a scene or a data file builds just what depends on it.
#
#     make -j                      everything
#     make out/bank/bank.html      any one file, of any model
#     make RUBE=rube               with an installed rube

RUBE ?= ../build/rube
OUT  ?= out

ANIMATIONS  = engine/engine.svg engine/engine.x3d ball/ball.svg thermostat/thermostat.html
TABLES      = savings.csv campus/campus.json thermostat/thermostat.parameters.csv
CONVERSIONS = engine/engine.dxl drawn/turnstile.mxl

all: $(addprefix $(OUT)/,$(ANIMATIONS) $(TABLES) $(CONVERSIONS))

# Options for one file
$(OUT)/campus/campus.json: OPTIONS = --seed 7

# $(call rube,COMMAND[,FORMAT:]) makes the target from the first prerequisite.
define rube
@mkdir -p $(@D)
$(RUBE) $(1) $< $(OPTIONS) -o $(2)$@ --depfile $@.d > /dev/null
endef

$(OUT)/%.svg: %.mxl
	$(call rube,run)

$(OUT)/%.x3d: %.mxl
	$(call rube,run)

$(OUT)/%.html: %.mxl
	$(call rube,run)

$(OUT)/%.csv: %.mxl
	$(call rube,run)

$(OUT)/%.json: %.mxl
	$(call rube,run)

$(OUT)/%.dxl: %.mxl
	$(call rube,convert)

# The model that a drawing shows
$(OUT)/%.mxl: %.svg
	$(call rube,convert)

# A report by a stylesheet of one's own
$(OUT)/%.parameters.csv: %.mxl
	$(call rube,convert --xslt parameters.xsl,txt:)

clean:
	$(RM) -r $(OUT)

.PHONY: all clean

-include $(wildcard $(OUT)/*.d $(OUT)/*/*.d)
