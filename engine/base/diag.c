#include "base/diag.h"

#include "base/text.h"
#include "base/vec.h"

enum { MOST_ERRORS = 50, MOST_WARNINGS = 50, LONGEST_EXCERPT = 200 };

struct source {
    const char *file, *text;
};

struct rube_diagnostics {
    struct arena *arena;
    VEC(rube_diagnostic) reports;
    VEC(struct source) sources;
    VEC(struct source) borrowed;
    size_t errors;
    bool out_of_memory;
    rube_file_listener *listener;
    void *listener_context;
};

static const rube_diagnostic out_of_memory = {.severity = RUBE_MODEL_ERROR,
                                              .message = "out of memory"};

static void create(void *context)
{
    void **slot = context;
    rube_diagnostics *diag = arena_make(*slot, rube_diagnostics);
    diag->arena = *slot;
    *slot = diag;
}

rube_diagnostics *rube_diagnostics_new(void)
{
    struct arena *arena = arena_new();
    void *slot = arena;
    if (arena && arena_protect(arena, create, &slot))
        return slot;
    arena_free(arena);
    return NULL;
}

void rube_diagnostics_free(rube_diagnostics *diagnostics)
{
    if (diagnostics)
        arena_free(diagnostics->arena);
}

static void free_diagnostics(void *diagnostics)
{
    rube_diagnostics_free(diagnostics);
}

rube_diagnostics *diag_aside(struct arena *arena)
{
    return arena_defer(arena, free_diagnostics, rube_diagnostics_new());
}

size_t rube_diagnostics_count(const rube_diagnostics *diagnostics)
{
    return diagnostics->reports.count + diagnostics->out_of_memory;
}

const rube_diagnostic *rube_diagnostics_get(const rube_diagnostics *diagnostics, size_t index)
{
    if (index < diagnostics->reports.count)
        return &diagnostics->reports.items[index];
    return index < rube_diagnostics_count(diagnostics) ? &out_of_memory : NULL;
}

void rube_diagnostics_on_read(rube_diagnostics *diagnostics, rube_file_listener *listener,
                              void *context)
{
    diagnostics->listener = listener;
    diagnostics->listener_context = context;
}

void diag_announce_read(const rube_diagnostics *diag, const char *path)
{
    if (diag->listener)
        diag->listener(diag->listener_context, path);
}

const char *diag_source(const rube_diagnostics *diag, const char *file)
{
    const char *latest = NULL;
    vec_each (const struct source, source, &diag->borrowed)
        if (file && same(source->file, file))
            latest = source->text;
    vec_each (const struct source, source, &diag->sources)
        if (file && same(source->file, file))
            latest = source->text;
    return latest;
}

const char *diag_source_file(const rube_diagnostics *diag, size_t index)
{
    return index < diag->sources.count ? diag->sources.items[index].file : NULL;
}

void diag_copy_sources(rube_diagnostics *to, const rube_diagnostics *from)
{
    const char *file;
    for (size_t i = 0; (file = diag_source_file(from, i)); i++)
        diag_add_source(to, file, diag_source(from, file), strlen(diag_source(from, file)));
}

void diag_borrow_sources(rube_diagnostics *diag, const rube_diagnostics *lender,
                         struct arena *arena)
{
    vec_each (const struct source, source, &lender->borrowed)
        vec_push(arena, &diag->borrowed, *source);
    vec_each (const struct source, source, &lender->sources)
        vec_push(arena, &diag->borrowed, *source);
}

static const char *excerpt(struct arena *arena, const char *line)
{
    size_t length = line ? strcspn(line, "\r\n") : 0;
    return length && length <= LONGEST_EXCERPT ? arena_strndup(arena, line, length) : NULL;
}

static size_t count_kept(const rube_diagnostics *diag, bool warnings)
{
    size_t count = 0;
    vec_each (const rube_diagnostic, report, &diag->reports)
        count += (report->severity == RUBE_WARNING) == warnings;
    return count;
}

/* An error is never the repeat of a mere warning. */
static bool is_repeat(const rube_diagnostics *diag, const rube_diagnostic *report)
{
    vec_each (const rube_diagnostic, old, &diag->reports)
        if ((old->severity != RUBE_WARNING || report->severity == RUBE_WARNING) &&
            old->line == report->line && old->column == report->column &&
            same(old->message, report->message) &&
            same(old->file ? old->file : "", report->file ? report->file : ""))
            return true;
    return false;
}

struct pending_report {
    rube_diagnostics *diag;
    rube_severity severity;
    struct origin origin;
    const char *format;
    va_list *arguments;
};

/* False if there are too many of its kind, which the first that is dropped says. */
static bool has_room(rube_diagnostics *diag, rube_severity severity)
{
    bool warning = severity == RUBE_WARNING;
    size_t kept = count_kept(diag, warning), most = warning ? MOST_WARNINGS : MOST_ERRORS;
    if (kept == most)
        vec_push(diag->arena, &diag->reports,
                 (rube_diagnostic){.severity = severity,
                                   .message = warning ? "further warnings are not shown"
                                                      : "further errors are not shown"});
    return kept < most;
}

static void keep_report(void *context)
{
    const struct pending_report *pending = context;
    rube_diagnostics *diag = pending->diag;
    if (!has_room(diag, pending->severity))
        return;
    struct origin origin = pending->origin;
    struct position position = origin_locate(origin, diag_source(diag, origin.file));
    const char *message = arena_vformat(diag->arena, pending->format, *pending->arguments);
    rube_diagnostic report = {
        pending->severity,
        arena_strdup(diag->arena, origin.file),
        position.line,
        position.column,
        origin.landmark ? arena_format(diag->arena, "%s: %s", origin.landmark, message) : message,
        excerpt(diag->arena, position.line_start)};
    if (!is_repeat(diag, &report))
        vec_push(diag->arena, &diag->reports, report);
}

struct passed_report {
    rube_diagnostics *diag;
    rube_diagnostic report;
};

static void keep_passed(void *context)
{
    const struct passed_report *passed = context;
    rube_diagnostics *diag = passed->diag;
    rube_diagnostic report = passed->report;
    if (is_repeat(diag, &report) || !has_room(diag, report.severity))
        return;
    report.file = arena_strdup(diag->arena, report.file);
    report.message = arena_strdup(diag->arena, report.message);
    report.excerpt = arena_strdup(diag->arena, report.excerpt);
    vec_push(diag->arena, &diag->reports, report);
}

static void note_exhaustion(rube_diagnostics *diag)
{
    diag->out_of_memory = true;
    diag->errors++;
}

void diag_pass_on(rube_diagnostics *diag, const rube_diagnostic *report)
{
    diag->errors += report->severity != RUBE_WARNING;
    if (!arena_protect(diag->arena, keep_passed, &(struct passed_report){diag, *report}))
        note_exhaustion(diag);
}

void diag_report(rube_diagnostics *diag, rube_severity severity, struct origin origin,
                 const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    struct pending_report pending = {diag, severity, origin, format, &copy};
    diag->errors += severity != RUBE_WARNING;
    if (!arena_protect(diag->arena, keep_report, &pending))
        note_exhaustion(diag);
    va_end(copy);
}

bool diag_error(rube_diagnostics *diag, struct origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_report(diag, RUBE_MODEL_ERROR, origin, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_call_error(rube_diagnostics *diag, struct origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_report(diag, RUBE_CALL_ERROR, origin, format, arguments);
    va_end(arguments);
    return false;
}

void diag_warning(rube_diagnostics *diag, struct origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_report(diag, RUBE_WARNING, origin, format, arguments);
    va_end(arguments);
}

size_t diag_errors(const rube_diagnostics *diag)
{
    return diag->errors;
}

bool diag_saturated(const rube_diagnostics *diag)
{
    return count_kept(diag, false) > MOST_ERRORS;
}

struct diag_mark diag_mark(const rube_diagnostics *diag)
{
    return (struct diag_mark){diag->reports.count, diag->errors};
}

void diag_rewind(rube_diagnostics *diag, struct diag_mark mark)
{
    diag->reports.count = mark.reports;
    if (!diag->out_of_memory)
        diag->errors = mark.errors;
}

void diag_clear(rube_diagnostics *diag)
{
    diag->reports.count = diag->errors = 0;
    diag->out_of_memory = false;
}

struct pending_source {
    rube_diagnostics *diag;
    struct source source;
    size_t length;
};

static void keep_source(void *context)
{
    const struct pending_source *pending = context;
    struct arena *arena = pending->diag->arena;
    struct source copy = {arena_strdup(arena, pending->source.file),
                          arena_strndup(arena, pending->source.text, pending->length)};
    vec_push(arena, &pending->diag->sources, copy);
}

void diag_add_source(rube_diagnostics *diag, const char *file, const char *text, size_t length)
{
    struct pending_source pending = {diag, {file, text}, length};
    if (!arena_protect(diag->arena, keep_source, &pending))
        note_exhaustion(diag);
}

bool diag_protect(rube_diagnostics *diag, struct arena *arena, void (*work)(void *context),
                  void *context)
{
    size_t before = diag->errors;
    if (!arena || !arena_protect(arena, work, context))
        note_exhaustion(diag);
    return diag->errors == before;
}
