# make                     builds build/rube, build/librube.a and build/librube.so
# make setup demo          installs what the build needs, and animates the engine
# make setup-test test     runs the unit and end-to-end tests
# make test-sanitized      runs them under ASan and UBSan
# make setup-coverage coverage  runs the tests, and counts the lines that they reach
# make test-threads        runs studies under ThreadSanitizer
# make setup-fuzz fuzz     feeds the parsers with libFuzzer; FUZZ=csv picks one, for FUZZ_SECONDS
# make conformance         runs the public SCXML, PNML and XMILE suites, if they are in SHARED
# make interop             tries FMUs with FMPy and OpenModelica, from conda-forge
# make setup-lint lint     checks the sources; `make format` lays out the C
# make setup-bench bench   measures rube beside its peers; BENCH=targets picks the main rows
# make gallery             writes docs/gallery.md and the pictures of the docs
# make install             copies it all under PREFIX; `make uninstall` takes it away
# make deb                 packs it for Debian
# make install-blender     installs the Blender add-on; `make blender-zip` only packs it
# make install-inkscape    adds the extension to the user's Inkscape

BUILD    ?= build
CFLAGS   ?= -O2 -g
CXXFLAGS ?= -O2
JOBS     ?= $(shell nproc)
# Debian's packages for Python are seen only by Debian's own interpreter.
PYTHON   ?= $(firstword $(wildcard /usr/bin/python3) python3)
PACKAGES  = libxml-2.0 libxslt libexslt expat librsvg-2.0 glib-2.0 cairo libgvc zlib jansson libzip

# The system is asked when a recipe first needs the answer, since `setup` may have to run before.
# $(call once,NAME,VALUE) is the value, and makes NAME keep it.
once = $(eval $(1) := $$(2))$(2)

# Contraction into fused multiply-adds would make results depend on the machine.
ALL_CFLAGS   = -std=c11 -Wall -Wextra -Wshadow -Wmissing-prototypes -ffp-contract=off $(WERROR) $(CFLAGS)
ALL_CPPFLAGS = -Iinclude -Iengine -I. -isystem $(DUKTAPE) $(INCLUDES) $(CPPFLAGS)
INCLUDES     = $(call once,INCLUDES,$(patsubst -I%,-isystem %,$(call package,--cflags)))
LIBS         = $(call once,LIBS,$(call package,--libs) $(SUNDIALS) -lm -pthread)
package      = $(shell pkg-config $(1) $(PACKAGES))
# libmicrohttpd is not among them: only its header is needed until `rube serve` loads it.

# SUNDIALS is used if it is there, unless `make SUNDIALS=` says not to. Version 7 has a core library.
SUNDIALS      = $(call given,cvode/cvode.h,-lsundials_cvode $(call given,sundials/sundials_core.h,-lsundials_core))
HAVE_SUNDIALS = $(if $(SUNDIALS),-DHAVE_SUNDIALS)
given         = $(shell $(CC) $(CPPFLAGS) -E -include $(1) -xc /dev/null >/dev/null 2>&1 && echo $(2))

# So is Open MPI, unless `make MPI=` says not to. Only its header is needed until mpirun starts rube.
MPI = $(shell pkg-config --exists ompi-c && echo -DHAVE_MPI $$(pkg-config --cflags ompi-c | sed 's/-I/-isystem /g'))

# So is X_ITE, the 3D player of HTML pages, unless `make X_ITE=` says not to. Of its components,
# scripts are left out on purpose, and physics and volumes for their size. Picking needs physics.
X_ITE            = $(shell ls $(addprefix node_modules/x_ite/dist/,$(X_ITE_FILES)) 2>/dev/null)
X_ITE_FILES      = x_ite.min.js LICENSE.md assets/fonts/*/*.ttf \
    assets/lib/lut_ggx.png assets/lib/mikktspace_bg.wasm \
    assets/linetype/linetypes.png $(X_ITE_COMPONENTS:%=assets/components/%Component.min.js)
X_ITE_COMPONENTS = CADGeometry CubeMapTexturing EventUtilities Geometry2D Geospatial HAnim \
    KeyDeviceSensor Layout NURBS ParticleSystems Text TextureProjection X_ITE

LIBRARY_SOURCES := $(sort $(filter-out engine/fmi/runtime/%,$(shell find engine exporters -name '*.c')))
RESOURCES       := $(sort $(shell find library schemas xslt exporters/html/web engine/ext/javascript/scripts -type f) \
    engine/expr/routine.h)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/resources.o
CLI_OBJECTS     := $(patsubst %.c,$(BUILD)/%.o,$(wildcard cli/*.c))
UNIT_TESTS      := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT    := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))

# What goes into each FMU: the layers that need only libc and libm, as sources and as one binary.
FMU_SOURCES := $(sort $(shell find $(addprefix engine/,base expr solver kernel blocks fmi) -name '*.[ch]'))
FMU_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter %.c,$(FMU_SOURCES)))
FMU_FILES   := LICENSE fmu/runtime.so=$(BUILD)/fmu.so fmu/sources/rube.h=include/rube.h \
    $(join $(FMU_SOURCES:engine/%=fmu/sources/%=),$(FMU_SOURCES))

.PHONY: all objects demo gallery reference clean always x_ite-fonts
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/rube $(BUILD)/librube.so

# ---- Set-up --------------------------------------------------------------------------------------

# All that is asked for is installed in one step, and whatever needs a tool waits for it.
SETUPS := setup setup-test setup-lint setup-bench setup-coverage setup-fuzz
ASKED  := $(filter $(SETUPS),$(MAKECMDGOALS))
READY  := $(if $(ASKED),packages)

.PHONY: $(SETUPS) packages
$(SETUPS): packages
	@:

packages:
	@sh tools/setup.sh $(patsubst setup-%,%,$(filter-out setup,$(ASKED)))

# ---- The library and the command -----------------------------------------------------------------

$(BUILD)/%.o: %.c | $(READY)
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

# GCC would otherwise merge the jumps that end the virtual machine's instructions.
$(BUILD)/engine/expr/machine.o: ALL_CFLAGS += $(if $(findstring clang,$(shell $(CC) --version)),,-fno-crossjumping -fno-gcse)

# Debian's library of Duktape cannot interrupt a script, so its source is compiled with our settings.
# That is not our code to sanitize or to debug, and leaving both out saves most of its time.
DUKTAPE ?= /usr/share/duktape
%/engine/ext/javascript/interpreter.o: ALL_CFLAGS = -std=gnu11 -O1 -ffp-contract=off $(PIC)

%/engine/ext/cvode.o: ALL_CPPFLAGS += $(HAVE_SUNDIALS)
$(BUILD)/cli/open_mpi.o: ALL_CPPFLAGS += $(MPI)

# The same objects serve the static library, the shared one and FMUs. Since none of their names can
# be replaced from outside, calls among them stay direct, and can be inlined.
PIC = -fPIC -fno-semantic-interposition
$(sort $(LIBRARY_OBJECTS) $(FMU_OBJECTS)): ALL_CFLAGS += $(PIC)

$(BUILD)/fmu.so: $(FMU_OBJECTS) engine/fmi/runtime/exports.map
	@echo "  LD  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -s -Wl,--version-script=$(lastword $^) $(FMU_OBJECTS) -lm -o $@

# These files change only with the variable that they are named after.
$(filter-out $(FMU_OBJECTS),$(LIBRARY_OBJECTS)): $(BUILD)/PIC.found
$(BUILD)/engine/ext/cvode.o: $(BUILD)/SUNDIALS.found
$(BUILD)/cli/open_mpi.o: $(BUILD)/MPI.found
$(BUILD)/%.found: always | $(READY)
	@mkdir -p $(@D)
	@echo '$($*)' | cmp -s - $@ || echo '$($*)' > $@

# And this one when any resource comes, goes or changes. Set-up may only just have brought X_ITE.
$(BUILD)/resources.sum: x_ite-fonts $(BUILD)/fmu.so
	@mkdir -p $(@D)
	@cksum $(RESOURCES) $(sort $(X_ITE)) $(foreach file,$(FMU_FILES),$(lastword $(subst =, ,$(file)))) > $@.new
	@cmp -s $@.new $@ && $(RM) $@.new || mv $@.new $@

x_ite-fonts: | $(READY)
	@test -z '$(X_ITE)' || test -f node_modules/x_ite/dist/assets/fonts/unpacked || \
	    node tools/unpack-fonts.js

$(BUILD)/resources.c: tools/embed.sh $(BUILD)/resources.sum
	@sh tools/embed.sh $(RESOURCES) $(sort $(X_ITE)) $(FMU_FILES) > $@

$(BUILD)/resources.o: $(BUILD)/resources.c | $(READY)
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $< -o $@

# Only the names of rube.h stay visible, so the library's own cannot clash with a program's.
$(BUILD)/librube.a: $(LIBRARY_OBJECTS)
	@echo "  AR  $@"
	@$(LD) -r $^ -o $(BUILD)/librube.o
	@objcopy --wildcard --keep-global-symbol='rube_*' $(BUILD)/librube.o
	@$(RM) $@ && $(AR) rcs $@ $(BUILD)/librube.o

# The number rises when a program that was linked before would no longer work.
SONAME = librube.so.0

$(BUILD)/librube.so: $(LIBRARY_OBJECTS) packaging/exports.map
	@echo "  LD  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--as-needed,-Bsymbolic-functions \
	    -Wl,--version-script=$(lastword $^) $(LIBRARY_OBJECTS) $(LIBS) -o $@

$(BUILD)/rube: $(CLI_OBJECTS) $(BUILD)/librube.a
	@echo "  LD  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# What can be compiled while SUNDIALS, MPI and X_ITE are still being installed.
objects: $(filter-out $(BUILD)/engine/ext/% $(BUILD)/resources.o,$(LIBRARY_OBJECTS) $(FMU_OBJECTS))

demo: $(BUILD)/rube
	$(BUILD)/rube run models/engine/engine.mxl -o engine.svg -o engine.x3d
	@echo "Open engine.svg in a browser, and engine.x3d in an X3D player such as view3dscene."

gallery: $(BUILD)/rube
	$(PYTHON) tools/gallery.py $< docs

reference:
	$(PYTHON) tools/reference.py schemas/mxl.xsd docs/mxl-reference.md

clean:
	$(RM) -r $(BUILD) engine.svg engine.x3d

include packaging/install.mk

# ---- Tests ---------------------------------------------------------------------------------------

.PHONY: test test-unit test-e2e test-sanitized test-threads conformance interop

# The same objects with every name visible, for the unit tests.
$(BUILD)/internal.a: $(LIBRARY_OBJECTS)
	@$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(UNIT_SUPPORT) $(BUILD)/internal.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -lcmocka -o $@

$(BUILD)/tests/unit/test_allocations: override LDFLAGS += \
    -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free

# A locale with a decimal comma, which must change nothing.
LOCALES = $(abspath $(BUILD))/locale

$(LOCALES)/de_DE.UTF-8/LC_NUMERIC: | $(READY)
	@mkdir -p $(LOCALES)
	@localedef -i de_DE -f UTF-8 $(@D)

test: test-unit test-e2e

test-unit: $(UNIT_TESTS) $(LOCALES)/de_DE.UTF-8/LC_NUMERIC
	@LOCPATH=$(LOCALES) sh tools/unit-tests.sh $(UNIT_TESTS)

test-e2e: $(BUILD)/rube $(BUILD)/librube.so
	RUBE=$(abspath $<) RUBE_CFLAGS="$(filter -fsanitize%,$(CFLAGS))" $(PYTHON) -m pytest -q -n $(JOBS) \
	    tests/e2e $(PYTEST_FLAGS)

# The suites are others' work, so they stay outside the project, with the script that judges them.
SHARED ?= ../shared

conformance: $(BUILD)/rube
ifeq ($(wildcard $(SHARED)/suites),)
	@echo "conformance: skipped, since there is no $(SHARED)/suites"
else
	$(SHARED)/check --rube $< $(SHARED)/suites
	$(PYTHON) tools/round_trip.py $< $(SHARED)/suites
endif

# FMUs go to FMPy and come from OpenModelica, which Debian does not have.
INTEROP_PREFIX   ?= $(BUILD)/interop
INTEROP_PACKAGES := fmpy-base omcompiler pytest

$(INTEROP_PREFIX)/bin/omc:
	@command -v micromamba >/dev/null || { \
	    echo "interop needs micromamba, or INTEROP_PREFIX=FOLDER: a conda environment with" \
	        "$(INTEROP_PACKAGES) from conda-forge" >&2; exit 1; }
	micromamba $(if $(wildcard $(INTEROP_PREFIX)/conda-meta),install,create) -y \
	    -p $(abspath $(INTEROP_PREFIX)) -c conda-forge $(INTEROP_PACKAGES)

interop: $(BUILD)/rube $(INTEROP_PREFIX)/bin/omc
	PATH="$(abspath $(INTEROP_PREFIX))/bin:$$PATH" RUBE=$(abspath $<) \
	    $(INTEROP_PREFIX)/bin/python -m pytest -q tests/interop $(PYTEST_FLAGS)

# A finding exits with a status that no test expects of the command. Its stack needs only line
# numbers, which compile a fifth faster than -g.
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

test-sanitized: export ASAN_OPTIONS  = exitcode=99:allocator_may_return_null=1
test-sanitized: export UBSAN_OPTIONS = exitcode=99:print_stacktrace=1
test-sanitized: export LSAN_OPTIONS  = suppressions=$(CURDIR)/tools/leaks.supp:print_suppressions=0
test-sanitized: | $(READY)
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized \
	    CFLAGS="-O1 -g1 -fno-omit-frame-pointer $(SANITIZERS)" \
	    PYTEST_FLAGS="--ignore-glob='*/test_players*.py' --thin $(PYTEST_FLAGS)"

# Clang keeps one profile for all processes, where GCC's file for each object would take minutes.
COVERED  = $(BUILD)/coverage
PROFILES = $(abspath $(COVERED))/profiles

# These run the command as another user, or without the environment that says where profiles go.
UNCOUNTED = --ignore tests/e2e/test_ranks.py \
    --deselect tests/e2e/test_players_inkscape.py::test_an_endless_run_is_stopped

.PHONY: coverage
coverage: export LLVM_PROFILE_FILE = $(PROFILES)/%m.profraw
coverage: | $(READY)
	@$(RM) -r $(PROFILES)
	@$(MAKE) --no-print-directory test BUILD=$(COVERED) CC=clang \
	    CFLAGS="-O1 -fprofile-instr-generate -fcoverage-mapping" PYTEST_FLAGS="$(UNCOUNTED)"
	@sh tools/coverage.sh $(PROFILES) 90 \
	    $(patsubst %.c,$(COVERED)/%.o,$(sort $(LIBRARY_SOURCES) $(filter %.c,$(FMU_SOURCES))))

# Only what a study's threads can reach is compiled anew, and without optimising, which is quickest.
THREADS         := $(BUILD)/threads
UNTHREADED      := $(filter $(addprefix $(BUILD)/,engine/front/% engine/scene/% engine/ext/javascript/interpreter.o exporters/% resources.o),$(LIBRARY_OBJECTS))
THREADS_OBJECTS := $(patsubst $(BUILD)/%,$(THREADS)/%,$(filter-out $(UNTHREADED),$(LIBRARY_OBJECTS)))

$(THREADS)/%.o: %.c | $(READY)
	@mkdir -p $(@D)
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -O0 -g1 -fsanitize=thread -MMD -MP -c $< -o $@

$(THREADS)/rube: $(CLI_OBJECTS)
$(THREADS)/test_study: $(THREADS)/tests/unit/test_study.o $(UNIT_SUPPORT)
$(THREADS)/rube $(THREADS)/test_study: $(THREADS_OBJECTS) $(UNTHREADED)
	@$(CC) -fsanitize=thread $(LDFLAGS) $^ $(LIBS) -lcmocka -o $@

test-threads: export TSAN_OPTIONS = exitcode=99:halt_on_error=1
test-threads: $(THREADS)/rube $(THREADS)/test_study
	@sh tools/unit-tests.sh $(THREADS)/test_study
	RUBE=$(abspath $<) $(PYTHON) -m pytest -q -n $(JOBS) -k 'threads or ctrl_c' \
	    tests/e2e/test_threads.py tests/e2e/test_experiments.py

# ---- Fuzzing -------------------------------------------------------------------------------------

.PHONY: fuzz

FUZZ         ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 60
FUZZ_CC      ?= clang

# Only what the targets feed is compiled anew. What that calls in turn is linked as it is.
FUZZING := $(BUILD)/fuzz
PARSERS := $(filter $(addprefix engine/,base/% expr/% dxl/% kernel/build/% front/csv% front/decode.c \
    front/gltf/% front/gpss/% front/exchange/xmile/equation.c scene/svg_geometry.c \
    study/recording_reader.c study/playback.c ext/javascript/scanner.c),$(LIBRARY_SOURCES))
FUZZED  := $(patsubst %.c,$(FUZZING)/%.o,$(PARSERS) tests/fuzz/harness.c tests/fuzz/words.c)

# Clang, unlike GCC, objects to NULL + 0, which is where a loop over an empty list ends.
FUZZ_CFLAGS = -std=c11 -O1 -g1 $(SANITIZERS) -fno-sanitize=pointer-overflow -fsanitize=fuzzer-no-link

$(FUZZING)/%.o: %.c | $(READY)
	@mkdir -p $(@D)
	@echo "  CC  $@"
	@$(FUZZ_CC) $(ALL_CPPFLAGS) $(FUZZ_CFLAGS) -MMD -MP -c $< -o $@

# Each allocation gets a chunk of its own, so that ASan sees where it ends.
$(FUZZING)/engine/base/arena.o: ALL_CPPFLAGS += -DLARGE=1

$(FUZZING)/library.a: $(FUZZED) $(filter-out $(PARSERS:%.c=$(BUILD)/%.o),$(LIBRARY_OBJECTS))
	@$(RM) $@ && $(AR) rcs $@ $^

$(FUZZING)/fuzz_%: $(FUZZING)/tests/fuzz/fuzz_%.o $(FUZZING)/library.a
	@$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBS) -o $@

fuzz: $(FUZZ:%=$(FUZZING)/fuzz_%) $(BUILD)/rube
	$(PYTHON) tests/fuzz/fuzz.py $(BUILD)/rube $(FUZZING) $(FUZZ_SECONDS) $(FUZZ)

# ---- Lint ----------------------------------------------------------------------------------------

.PHONY: lint lint-format lint-layers lint-tidy lint-shell lint-python lint-javascript format

# What is stored for compatibility is never edited.
sources = $(filter-out tests/compatibility/%, \
    $(sort $(shell find cli engine exporters include packaging tests tools -name '$(1)')))
C_FILES = $(call sources,*.[ch]) $(call sources,*.cpp)

lint: lint-format lint-layers lint-shell lint-python lint-javascript lint-tidy

lint-format: | $(READY)
	@echo "  clang-format"
	@clang-format --dry-run -Werror $(C_FILES)

# The analyzer's own bound on the paths through a function would take four times as long.
TIDY_NODES ?= 20000
TIDY_FLAGS  = -std=c11 -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

lint-tidy: | $(READY)
	@echo "  clang-tidy"
	@printf '%s\n' $(call sources,*.c) | xargs -P $(JOBS) -I FILE \
	    clang-tidy --quiet FILE -- $(TIDY_FLAGS) $(ALL_CPPFLAGS) $(HAVE_SUNDIALS) $(MPI)

lint-layers: | $(READY)
	$(PYTHON) tools/layers.py .

lint-shell: | $(READY)
	shellcheck .ci/run $(call sources,*.sh) $(call sources,*.bash)

# The modules of Blender and Inkscape exist only within those programs.
WITHOUT_STUBS = --ignore-missing-imports --allow-subclassing-any

lint-python: | $(READY)
	$(PYTHON) -m flake8 tests tools
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy \
	    $(filter-out tests/e2e/% tests/interop/%,$(call sources,*.py))
	$(PYTHON) -m flake8 editors
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy-editors $(WITHOUT_STUBS) editors

lint-javascript: | $(READY)
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc

format: | $(READY)
	@clang-format -i $(C_FILES)

# ---- Benchmarks ----------------------------------------------------------------------------------

.PHONY: bench bench-programs

BENCH_PROGRAMS := $(addprefix $(BUILD)/tests/bench/,stopwatch chain_systemc graph_systemc continuous_cvode)
BENCH_PROGRAMS += $(addprefix $(BUILD)/tests/bench/,mm1_systemc mm1_threads mm1_ziggurat mm1_events pending_systemc)

$(BUILD)/tests/bench/stopwatch: $(BUILD)/tests/bench/stopwatch.o $(BUILD)/librube.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/bench/continuous_cvode: $(BUILD)/tests/bench/continuous_cvode.o
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(SUNDIALS) -lm -o $@

$(BUILD)/tests/bench/mm1_events: $(BUILD)/tests/bench/mm1_events.o
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

define compile_systemc
@mkdir -p $(@D)
@echo "  CXX $@"
@$(CXX) -std=c++17 -Wall -Wextra -ffp-contract=off $(WERROR) $(CXXFLAGS) $(1) $< -lsystemc -o $@
endef

$(BUILD)/tests/bench/%_systemc: tests/bench/%_systemc.cpp | $(READY)
	$(call compile_systemc)

$(BUILD)/tests/bench/%_threads: tests/bench/%_systemc.cpp | $(READY)
	$(call compile_systemc,-DTHREADS)

$(BUILD)/tests/bench/%_ziggurat: tests/bench/%_systemc.cpp | $(READY)
	$(call compile_systemc,-DZIGGURAT)

bench-programs: $(BENCH_PROGRAMS)

bench: bench-programs $(BUILD)/rube
	@$(PYTHON) tests/bench/bench.py --programs $(BUILD)/tests/bench $(BENCH_FLAGS) $(BENCH)

-include $(sort $(LIBRARY_OBJECTS:.o=.d) $(FMU_OBJECTS:.o=.d)) $(CLI_OBJECTS:.o=.d) $(UNIT_TESTS:=.d) $(UNIT_SUPPORT:.o=.d)
-include $(BUILD)/tests/bench/stopwatch.d $(THREADS_OBJECTS:.o=.d) $(THREADS)/tests/unit/test_study.d
-include $(FUZZED:.o=.d) $(FUZZ:%=$(FUZZING)/tests/fuzz/fuzz_%.d)
