/* Fails the library's allocations in turn. The process forks at each: the child sees it fail, and
 * must then report that and free everything, while the parent goes on as if it had not.
 *
 * Of the allocations that have the same nearest callers, only the first is failed, unless
 * EVERY_ALLOCATION is set. MODEL may name another model. The linker sends our calls of malloc and
 * its kin here. */
#define _XOPEN_SOURCE 700 /* NOLINT: for fork and open_memstream */

#define LARGE 1
#include "base/arena.c" /* NOLINT: so that each allocation from an arena is one from the heap */

#include "support.h"

#include <execinfo.h>
#include <libxml/xmlerror.h>
#include <libxml/xmlmemory.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* The frames are two callers and those of the allocator, most of which optimising takes away. */
#if defined(__SANITIZE_ADDRESS__)
enum { FRAMES_COMPARED = 8, STRIDE = 8 }; /* forking is slow there */
#elif defined(__OPTIMIZE__)
enum { FRAMES_COMPARED = 5, STRIDE = 1 };
#else
enum { FRAMES_COMPARED = 8, STRIDE = 1 };
#endif
enum { MOST_BLOCKS = 1 << 20, SIGHTINGS = 1 << 20, SECONDS_TO_UNWIND = 60 };
enum verdict { CLEAN, UNREPORTED, LEAKS, LEAKS_XML, LEAKS_A_FILE };

struct block {
    const void *address;
    bool is_alive;
};

static struct {
    bool is_on, is_child, fails_every;
    size_t candidates, failed, faults;
    bool seen[SIGHTINGS]; /* by a hash of the callers */
    struct block blocks[MOST_BLOCKS];
    size_t block_count;
    long xml_blocks;
} trial;

/* ---- Allocating ----------------------------------------------------------------------------- */

static bool is_new_place(void *const *frames, int count)
{
    uint64_t hash = 0;
    for (int i = 0; i < count && i < FRAMES_COMPARED; i++)
        hash = (hash ^ (uintptr_t)frames[i]) * 0x9E3779B97F4A7C15U;
    bool *seen = &trial.seen[(hash >> 32) % SIGHTINGS], is_new = !*seen;
    *seen = true;
    return is_new;
}

static bool is_to_fail(void)
{
    if (!trial.is_on || trial.is_child)
        return false;
    void *frames[16];
    int count = backtrace(frames, sizeof frames / sizeof *frames), status = -1;
    if (!trial.fails_every && (!is_new_place(frames, count) || trial.candidates++ % STRIDE))
        return false;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* cmocka would go on to the next test */
        alarm(SECONDS_TO_UNWIND);
        return trial.is_child = true;
    }
    trial.failed++;
    if (waitpid(child, &status, 0) != child || status != 0) {
        trial.faults++;
        fprintf(stderr, "verdict %d, signal %d at\n", WEXITSTATUS(status), WTERMSIG(status));
        backtrace_symbols_fd(frames, count, STDERR_FILENO);
    }
    return false;
}

/* An address keeps its entry for good, since the heap uses it again. */
static struct block *entry_of(const void *address)
{
    size_t i = ((uintptr_t)address >> 4) % MOST_BLOCKS;
    while (trial.blocks[i].address && trial.blocks[i].address != address)
        i = (i + 1) % MOST_BLOCKS;
    trial.blocks[i].address = address;
    return &trial.blocks[i];
}

/* Some blocks that we free come from libc, and were never alive here. */
static void *note(void *address, bool is_alive)
{
    struct block *block = entry_of(address);
    trial.block_count += (size_t)is_alive - block->is_alive;
    block->is_alive = is_alive;
    return address;
}

/* NOLINTBEGIN: the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);

void *__wrap_malloc(size_t size)
{
    return is_to_fail() ? NULL : note(__real_malloc(size), true);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_to_fail() ? NULL : note(__real_calloc(count, size), true);
}

void *__wrap_realloc(void *block, size_t size)
{
    if (is_to_fail())
        return NULL;
    if (block)
        note(block, false);
    return note(__real_realloc(block, size), true);
}

void __wrap_free(void *block)
{
    if (block)
        note(block, false);
    __real_free(block);
}
/* NOLINTEND */

/* libxml2's allocations never fail here, but are counted, since we own its documents. */
static void *xml_realloc(void *block, size_t size)
{
    trial.xml_blocks += !block;
    return __real_realloc(block, size);
}

static void *xml_malloc(size_t size)
{
    return xml_realloc(NULL, size);
}

static char *xml_strdup(const char *text)
{
    return memcpy(xml_malloc(strlen(text) + 1), text, strlen(text) + 1);
}

static void xml_free(void *block)
{
    trial.xml_blocks -= block != NULL;
    __real_free(block);
}

/* ---- The work ------------------------------------------------------------------------------- */

static const char multimodel[] =
    "<mxl name='works'><param name='pace' value='1'/>"
    "<component id='Lamp'><input id='key'/><var name='note' value=\"'a'\"/>"
    "<fsm><state id='Off'/><state id='On'><entry>note += 'b'</entry></state>"
    "<transition from='Off' to='On' on='key'/><transition from='On' to='Off' after='0.5'/></fsm>"
    "</component>"
    "<fbm><clock id='keys' period='pace'/><use id='lamp' component='Lamp'/>"
    "<trace from='keys' to='lamp'/>"
    "<block id='tank'><var name='level' value='1'/><continuous><rate var='level' "
    "value='-level'/></continuous></block>"
    "<block id='net'><petri><place id='p' tokens='2'/><transition id='t' after='1'/>"
    "<arc from='p' to='t'/></petri></block>"
    "<source id='come' interval='exponential(1)'/><buffer id='line'/><server id='serve' time='1'/>"
    "<sink id='go'/><trace from='come' to='line'/><trace from='line' to='serve'/>"
    "<trace from='serve' to='go'/></fbm><simulation end='3'/></mxl>";

static const char *const formats[] = {"csv", "rec", "svg", "x3d"};
enum { FORMATS = sizeof formats / sizeof *formats };

static bool run_and_export(const rube_model *model, rube_run *run, FILE *out,
                           rube_diagnostics *diag)
{
    rube_export *exports[FORMATS] = {0};
    bool done = true;
    for (size_t i = 0; done && i < FORMATS; i++) {
        exports[i] = rube_export_new(model, NULL, formats[i], out, diag);
        done = exports[i] && rube_export_observe(exports[i], run, diag);
    }
    done = done && rube_run_finish(run, diag);
    for (size_t i = 0; done && i < FORMATS; i++)
        done = rube_export_finish(exports[i], diag);
    rube_results *results = done ? rube_results_new(run, diag) : NULL;
    done = results && rube_results_write(results, RUBE_STYLE_JSON, out, diag);
    rube_results_free(results);
    for (size_t i = 0; i < FORMATS; i++)
        rube_export_free(exports[i]);
    return done;
}

static bool work(FILE *out, rube_diagnostics *diag)
{
    const char *path = getenv("MODEL");
    rube_model *model = path ? rube_model_read(path, diag)
                             : rube_model_parse("m.mxl", multimodel, strlen(multimodel), diag);
    rube_program *program = model ? rube_compile(model, NULL, diag) : NULL;
    rube_run *run = program ? rube_run_new(program, 1, 0, diag) : NULL;
    bool done = run && run_and_export(model, run, out, diag) &&
                rube_model_write_mxl(model, NULL, out, diag);
    rube_run_free(run);
    rube_program_free(program);
    rube_model_free(model);
    return done;
}

/* ---- Judging -------------------------------------------------------------------------------- */

struct holdings {
    size_t blocks;
    long xml_blocks;
    int next_descriptor;
};

static struct holdings holdings(void)
{
    xmlResetLastError();
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return (struct holdings){trial.block_count, trial.xml_blocks, descriptor};
}

static bool blames_memory(const rube_diagnostics *diag)
{
    for (size_t i = 0; i < rube_diagnostics_count(diag); i++)
        if (strstr(rube_diagnostics_get(diag, i)->message, "memory"))
            return true;
    return false;
}

/* What only adorns messages may be done without. The output must then be as `usual`, which the
 * first attempt sets. */
static enum verdict attempt(struct bytes *usual)
{
    struct holdings before = holdings();
    rube_diagnostics *diag = rube_diagnostics_new();
    char *written = NULL;
    size_t size;
    FILE *out = open_memstream(&written, &size);
    trial.is_on = usual->data;
    bool done = work(out, diag);
    trial.is_on = false;
    fclose(out);
    bool is_right =
        done ? !usual->data || (size == usual->size && memcmp(written, usual->data, size) == 0)
             : trial.is_child && blames_memory(diag);
    if (usual->data)
        free(written);
    else
        *usual = (struct bytes){written, size};
    for (size_t i = 0; !is_right && i < rube_diagnostics_count(diag); i++)
        fprintf(stderr, "%s\n", rube_diagnostics_get(diag, i)->message);
    rube_diagnostics_free(diag);
    struct holdings after = holdings();
    return !is_right                                         ? UNREPORTED
           : after.blocks != before.blocks                   ? LEAKS
           : after.xml_blocks != before.xml_blocks           ? LEAKS_XML
           : after.next_descriptor != before.next_descriptor ? LEAKS_A_FILE
                                                             : CLEAN;
}

static void each_failure_is_reported_and_leaks_nothing(void **state)
{
    (void)state;
    struct bytes usual = {0};
    assert_int_not_equal(attempt(&usual), UNREPORTED); /* it fills the libraries' tables */
    trial.fails_every = getenv("EVERY_ALLOCATION");
    enum verdict verdict = attempt(&usual);
    if (trial.is_child)
        _exit((int)verdict);
    free((void *)usual.data);
    print_message("%zu allocations were failed\n", trial.failed);
    assert_int_equal(verdict, CLEAN);
    assert_int_equal(trial.faults, 0);
    assert_true(trial.failed * STRIDE > 100);
}

int main(void)
{
    xmlMemSetup(xml_free, xml_malloc, xml_realloc, xml_strdup);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failure_is_reported_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
