#include "ext/javascript/realm.h"

#include "ext/javascript/bindings.h"

#define SELF_KEY DUK_HIDDEN_SYMBOL("self")

/* A call takes about as long as so many steps of the kernel, which counts them to find loops. */
enum { STEPS_PER_TASK = 20 };

/* ---- In the program ------------------------------------------------------------------------- */

static struct workshop *workshop_of(struct build *build)
{
    struct workshop *workshop = build_common(build, "javascript", sizeof *workshop);
    if (!workshop->compiler) {
        workshop->compiler = js_compiler(build->scratch);
        workshop->realm_script = js_compile_script(workshop->compiler, build->arena, "realm");
        workshop->attachment = build_attachment(build, "javascript");
    }
    return workshop;
}

struct realm *realm_of(struct build *build, const struct block *scope)
{
    while (scope->kind->is_activity)
        scope = scope->scope;
    const char *name = arena_format(build->scratch, "javascript in %s", scope->id);
    struct realm *realm = build_common(build, name, sizeof *realm);
    if (!realm->workshop)
        *realm = (struct realm){.workshop = workshop_of(build),
                                .origin = block_origin(scope),
                                .attachment = build_attachment(build, name),
                                .starts = build->program->activities.items[scope->activity].starts,
                                .variable_names.arena = build->arena,
                                .paths.arena = build->arena};
    return realm;
}

/* ---- The host ------------------------------------------------------------------------------- */

void add_natives(duk_context *context, duk_idx_t host, const struct native *natives,
                 const void *self)
{
    host = duk_normalize_index(context, host);
    for (; natives->name; natives++) {
        duk_push_c_function(context, natives->function, DUK_VARARGS);
        duk_push_pointer(context, (void *)self);
        duk_put_prop_literal(context, -2, SELF_KEY);
        duk_put_prop_string(context, host, natives->name);
    }
}

const void *native_self(duk_context *context)
{
    duk_push_current_function(context);
    duk_get_prop_literal(context, -1, SELF_KEY);
    const void *self = duk_get_pointer(context, -1);
    duk_pop_2(context);
    return self;
}

void push_bytecode(duk_context *context, struct bytes bytecode)
{
    duk_push_external_buffer(context);
    duk_config_buffer(context, -1, (void *)bytecode.data, bytecode.size);
    duk_load_function(context);
}

/* print(text) */
static duk_ret_t print_line(duk_context *context)
{
    const struct run *run = heap_of(context)->run;
    if (run->printer)
        run->printer(run->printer_context, run_time(run), text_at(context, 0));
    return 0;
}

/* load(piece) */
static duk_ret_t load_piece(duk_context *context)
{
    const struct realm *realm = native_self(context);
    push_bytecode(context, realm->pieces.items[duk_require_uint(context, 0)]->bytecode);
    return 1;
}

/* checkLimits(), since an error for want of memory is not the script's to handle. */
static duk_ret_t check_limits(duk_context *context)
{
    return heap_of(context)->is_full ? DUK_RET_RANGE_ERROR : 0;
}

static const struct native realm_natives[] = {{"checkLimits", check_limits},
                                              {"print", print_line},
                                              {"load", load_piece},
                                              {"report", report_fault},
                                              {0}};

/* ---- In a run ------------------------------------------------------------------------------- */

struct instance {
    duk_context *thread;
    void *steward;
    double start; /* of its scope, for which it was made */
    struct text answer;
};

struct task {
    struct run *run;
    const struct realm *realm;
    struct instance *instance;
    const char *method;
    struct argument arguments[2];
    enum type type; /* TYPE_UNKNOWN for text that goes into the instance's answer */
    double result;
};

static duk_ret_t furnish(duk_context *context, void *data)
{
    const struct task *task = data;
    const struct realm *realm = task->realm;
    duk_idx_t host = duk_push_bare_object(context);
    add_natives(context, host, realm_natives, realm);
    push_bytecode(context, realm->workshop->realm_script);
    duk_push_global_object(context);
    duk_dup(context, host);
    duk_call(context, 2);
    task->instance->steward = duk_get_heapptr(context, -1);
    duk_push_global_stash(context);
    duk_dup(context, -2);
    duk_put_prop_literal(context, -2, "steward");
    duk_pop(context);
    expose_names(context, realm);
    if (realm->extend)
        realm->extend(context, realm->extension);
    return 0;
}

/* The heap's stash keeps the thread alive, until the next of the same realm takes its place. */
static duk_ret_t add_thread(duk_context *context, void *data)
{
    const struct task *task = data;
    duk_push_heap_stash(context);
    duk_push_thread_new_globalenv(context);
    task->instance->thread = duk_get_context(context, -1);
    duk_put_prop_index(context, -2, task->realm->attachment);
    return 0;
}

static duk_ret_t call_steward(duk_context *context, void *data)
{
    struct task *task = data;
    duk_push_heapptr(context, task->instance->steward);
    duk_get_prop_string(context, -1, task->method);
    for (size_t i = 0; i < COUNT_OF(task->arguments); i++) {
        if (task->arguments[i].text)
            push_text(context, task->arguments[i].text);
        else
            push_value(context, task->arguments[i].type, task->arguments[i].value);
    }
    duk_call(context, COUNT_OF(task->arguments));
    if (task->type != TYPE_UNKNOWN) {
        task->result = value_at(context, -1, task->type);
    } else if (!duk_is_null_or_undefined(context, -1)) {
        text_clear(&task->instance->answer);
        text_add(&task->instance->answer, text_at(context, -1));
        task->result = true;
    }
    if (heap_of(context)->piece)
        publish_variables(context, task->realm);
    return 0;
}

static void perform(duk_context *context, duk_safe_call_function work, struct task *task)
{
    const struct heap *heap = heap_of(context);
    struct machine *machine = &task->run->machine;
    struct origin origin = heap->piece ? heap->piece->source.origin : task->realm->origin;
    bool has_failed = duk_safe_call(context, work, task, 0, 1) != DUK_EXEC_SUCCESS;
    if (heap->is_full && (has_failed || heap_is_spent(heap)))
        machine_fail(machine, origin, "JavaScript has run out of memory; it may use %d MB",
                     MOST_HEAP_MEGABYTES);
    if (heap_is_spent(heap))
        machine_fail(machine, origin,
                     "this JavaScript has taken %d million steps at once; look for a loop that "
                     "does not end",
                     MOST_MILLION_STEPS);
    if (has_failed)
        machine_fail(machine, origin, "%s", duk_safe_to_string(context, -1));
    duk_pop(context);
}

static double carry_out(struct task *task, const struct piece *piece)
{
    struct run *run = task->run;
    const struct realm *realm = task->realm;
    void **attachments = run->attachments;
    if (!attachments[realm->workshop->attachment])
        attachments[realm->workshop->attachment] = heap_new(run->machine.arena, run);
    if (!attachments[realm->attachment])
        attachments[realm->attachment] = arena_make(run->machine.arena, struct instance);
    struct heap *heap = attachments[realm->workshop->attachment];
    struct instance *instance = task->instance = attachments[realm->attachment];
    run->steps_now += STEPS_PER_TASK;
    heap_begin_task(heap);
    heap->piece = piece;
    heap->stream = piece ? &run->streams[piece->stream] : NULL;
    if (!instance->thread || instance->start != run->cell[realm->starts]) {
        instance->start = run->cell[realm->starts];
        instance->answer.arena = run->machine.arena;
        perform(heap->context, add_thread, task);
        perform(instance->thread, furnish, task);
    }
    perform(instance->thread, call_steward, task);
    return task->result;
}

double realm_call(struct run *run, const struct realm *realm, const char *method, enum type result,
                  struct argument first, struct argument second)
{
    return carry_out(&(struct task){run, realm, NULL, method, {first, second}, result, 0}, NULL);
}

const char *realm_ask(struct run *run, const struct realm *realm, const char *method)
{
    struct task task = {run, realm, NULL, method, {NO_ARGUMENT, NO_ARGUMENT}, TYPE_UNKNOWN, 0};
    return carry_out(&task, NULL) != 0 ? text_string(&task.instance->answer) : NULL;
}

double realm_run(struct run *run, const struct piece *piece)
{
    struct task task = {run, piece->realm, .method = "run",
                        .arguments = {number_argument(piece->number), NO_ARGUMENT},
                        .type = piece->type};
    return carry_out(&task, piece);
}
