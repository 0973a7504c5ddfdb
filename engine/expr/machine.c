#include "expr/machine.h"

#include "base/hints.h"
#include "base/number.h"
#include "expr/batch.h"
#include "expr/decisions.h"

#include <string.h>

enum { DEEPEST_CALLS = 1000, MOST_LAPS = 200 * 1000 * 1000, SHOWN_DIGITS = 15, CALLS_SHOWN = 6 };

void machine_init(struct machine *machine, struct arena *arena, const struct code *code,
                  double *frame)
{
    *machine = (struct machine){
        .code = code, .arena = arena, .strings.arena = arena, .scratch.arena = arena};
    machine->frame = frame;
}

/* ---- Failure -------------------------------------------------------------------------------- */

struct protected_work {
    struct machine *machine;
    void (*work)(void *context);
    void *context;
};

static void catch_failure(void *context)
{
    const struct protected_work *job = context;
    jmp_buf escape;
    job->machine->escape = &escape;
    if (!setjmp(escape))
        job->work(job->context);
}

bool machine_protect(struct machine *machine, rube_diagnostics *diag, void (*work)(void *context),
                     void *context)
{
    struct protected_work job = {machine, work, context};
    jmp_buf *outer = machine->escape;
    const struct call_link *calls = machine->calls;
    machine->diag = diag;
    bool done = diag_protect(diag, machine->arena, catch_failure, &job);
    machine->escape = outer;
    machine->calls = calls;
    return done;
}

static const char *with_call_chain(struct machine *machine, const char *message)
{
    struct text text = {.arena = machine->arena};
    int shown = 0;
    text_add(&text, message);
    for (const struct call_link *link = machine->calls; link && shown < CALLS_SHOWN;
         link = link->outer) {
        shown++;
        text_add_format(&text, "%s in '%s', called on line %u%s", shown > 1 ? "," : " (that is",
                        machine->code->functions.items[link->function].name,
                        (unsigned)(link->from->line + link->from->line_breaks),
                        !link->outer           ? ")"
                        : shown == CALLS_SHOWN ? ", and so on)"
                                               : "");
    }
    return text_string(&text);
}

void machine_fail(struct machine *machine, struct origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(machine->arena, format, arguments);
    va_end(arguments);
    message = with_call_chain(machine, message);
    if (machine->timed)
        diag_error(machine->diag, origin, "at time %s, %s",
                   number_rounded(machine->frame[CELL_TIME], SHOWN_DIGITS).text, message);
    else
        diag_error(machine->diag, origin, "%s", message);
    machine_abandon(machine);
}

void machine_abandon(struct machine *machine)
{
    longjmp(*machine->escape, 1);
}

/* ---- Strings -------------------------------------------------------------------------------- */

double machine_intern(struct machine *machine, const char *text)
{
    const struct names *fixed = &machine->code->strings;
    uint32_t number = names_find(fixed, text);
    if (number != NO_INDEX)
        return number;
    if (machine->fixed_strings) {
        machine->string_bytes += strlen(text);
        return names_add(machine->fixed_strings, text);
    }
    size_t known = machine->strings.list.count;
    number = names_add(&machine->strings, text);
    if (number == known)
        machine->string_bytes += strlen(text);
    return (double)(fixed->list.count + number);
}

const char *machine_string(const struct machine *machine, double value)
{
    const string_vec *fixed = &machine->code->strings.list;
    size_t number = (size_t)value;
    return number < fixed->count ? fixed->items[number]
                                 : machine->strings.list.items[number - fixed->count];
}

void machine_show(const struct machine *machine, struct text *text, enum type type, double value)
{
    if (type == TYPE_STRING)
        text_add(text, machine_string(machine, value));
    else if (type == TYPE_TOKEN)
        text_add_format(text, value != 0 ? "token %u" : "no token", (unsigned)value);
    else if (type == TYPE_BOOLEAN)
        text_add(text, value != 0 ? "true" : "false");
    else
        text_add(text, number_rounded(value, SHOWN_DIGITS).text);
}

/* ---- Running -------------------------------------------------------------------------------- */

static double interpret(struct machine *machine, uint32_t entry);

struct adopted {
    struct kernel kernel;
    routine_function *routines[]; /* beside the instructions; NULL where none begins */
};

static inline double execute(struct machine *machine, uint32_t entry)
{
    const struct adopted *adopted = machine->code->adopted;
    if (adopted && adopted->routines[entry])
        return adopted->routines[entry](machine, machine->frame, &adopted->kernel, entry);
    return interpret(machine, entry);
}

static struct origin site_of(const struct machine *machine, const struct instruction *instruction)
{
    return machine->code->sites.items[instruction->site];
}

static void count_lap(struct machine *machine, const struct instruction *instruction)
{
    if (++machine->laps > MOST_LAPS)
        machine_fail(machine, site_of(machine, instruction),
                     "the code has repeated %d million times without finishing",
                     MOST_LAPS / 1000000);
}

static _Noreturn void refuse_index(struct machine *machine, const struct instruction *check)
{
    machine_fail(machine, site_of(machine, check),
                 "the index %s is not within '%s'; it must be a whole number from 0 to %u",
                 number_exact(machine->frame[check->b]).text, machine_string(machine, check->a),
                 (unsigned)check->c - 1);
}

OUT_OF_LINE static double call(struct machine *machine, const struct instruction *instruction)
{
    const struct function *function = &machine->code->functions.items[instruction->c];
    double *frame = machine->frame, *registers = frame + function->registers;
    size_t to_save = frame[function->running]++ != 0 ? function->register_count : 0;
    count_lap(machine, instruction);
    if (++machine->depth > DEEPEST_CALLS)
        machine_fail(machine, site_of(machine, instruction),
                     "calls of '%s' are nested more than %d deep", function->name, DEEPEST_CALLS);
    for (size_t i = 0; i < to_save; i++)
        vec_push(machine->arena, &machine->saved, registers[i]);
    for (size_t i = 0; i < function->parameters.count; i++)
        registers[i] = frame[instruction->b + i];

    struct call_link link = {instruction->c, &machine->code->sites.items[instruction->site],
                             machine->calls};
    machine->calls = &link;
    double result = execute(machine, function->entry);
    machine->calls = link.outer;

    while (to_save)
        registers[--to_save] = machine->saved.items[--machine->saved.count];
    machine->depth--;
    frame[function->running]--;
    return result;
}

/* Signals that are not smooth are settled only now and then, so they must stay off the tape. */
OUT_OF_LINE static void settle(struct machine *machine, const struct instruction *instruction)
{
    struct tape *tape = machine->tape;
    machine->frame[instruction->a] = machine->frame[instruction->b];
    machine->tape = instruction->b == CELL_MOMENT ? tape : NULL;
    execute(machine, instruction->c);
    machine->tape = tape;
}

/* Most variables are no arrays, and their place should not have to wait for a conversion. */
static inline uint32_t item_in(const double *cell, uint32_t offset)
{
    return offset == CELL_ZERO ? 0 : (uint32_t)cell[offset];
}

/* Ends a comparison and the jump that follows it. Returns the instruction before the next. */
static inline const struct instruction *branch(double *cell, const struct instruction *at,
                                               bool holds)
{
    if (holds) {
        cell[at->a] = 1;
        return at + 1;
    }
    cell[at->a] = 0;
    return at + 1 + at[1].a;
}

/* A jump at the end of each instruction, rather than one shared by all, lets the processor learn
 * which instruction follows which. */
#if defined(__GNUC__)
#define LABEL_ADDRESS(name) &&do_##name,
#define DISPATCH()                                                \
    static const void *const labels[] = {OPCODES(LABEL_ADDRESS)}; \
    goto *labels[at->op];
#define CASE(name) do_##name
#define NEXT() goto *labels[(++at)->op]
#else
#define DISPATCH() \
    for (;; at++)  \
        switch (at->op)
#define CASE(name) case OP_##name
#define NEXT() continue
#endif

static double interpret(struct machine *machine, uint32_t entry)
{
    double *const cell = machine->frame;
    const struct instruction *at = machine->code->instructions.items + entry;
    double made = 0;

    /* clang-format off */
    DISPATCH() {
    CASE(RETURN):        return cell[at->b];
    CASE(YIELD):         return (double)(at + 1 - machine->code->instructions.items);
    CASE(MOVE):          cell[at->a] = cell[at->b];                           NEXT();
    CASE(ADD):           cell[at->a] = made = cell[at->b] + cell[at->c];      NEXT();
    CASE(SUBTRACT):      cell[at->a] = made = cell[at->b] - cell[at->c];      NEXT();
    CASE(MULTIPLY):      cell[at->a] = made = cell[at->b] * cell[at->c];      NEXT();
    CASE(DIVIDE):        cell[at->a] = made = cell[at->b] / cell[at->c];      NEXT();
    CASE(THEN_ADD):      cell[at->a] = made += cell[at->c];                   NEXT();
    CASE(THEN_SUBTRACT): cell[at->a] = made -= cell[at->c];                   NEXT();
    CASE(THEN_MULTIPLY): cell[at->a] = made *= cell[at->c];                   NEXT();
    CASE(THEN_DIVIDE):   cell[at->a] = made /= cell[at->c];                   NEXT();
    CASE(REMAINDER):     cell[at->a] = made = remainder_of(cell[at->b], cell[at->c]); NEXT();
    CASE(MODULO):        cell[at->a] = made = modulo(cell[at->b], cell[at->c]); NEXT();
    CASE(POWER):         cell[at->a] = made = power(cell[at->b], cell[at->c]); NEXT();
    CASE(MIN):           cell[at->a] = lesser(cell[at->b], cell[at->c]);      NEXT();
    CASE(MAX):           cell[at->a] = greater(cell[at->b], cell[at->c]);     NEXT();
    CASE(LESS):          cell[at->a] = cell[at->b] < cell[at->c];             NEXT();
    CASE(LESS_EQUAL):    cell[at->a] = cell[at->b] <= cell[at->c];            NEXT();
    CASE(EQUAL):         cell[at->a] = cell[at->b] == cell[at->c];            NEXT();
    CASE(UNEQUAL):       cell[at->a] = cell[at->b] != cell[at->c];            NEXT();
    CASE(NEGATE):        cell[at->a] = -cell[at->b];                          NEXT();
    CASE(ABS):           cell[at->a] = fabs(cell[at->b]);                     NEXT();
    CASE(NOT):           cell[at->a] = 1 - cell[at->b];                       NEXT();
    CASE(LOAD):          cell[at->a] = cell[at->b + (uint32_t)cell[at->c]];   NEXT();
    CASE(ADDRESS):       cell[at->a] = at->b;                                 NEXT();
    CASE(STORE):         cell[at->a + (uint32_t)cell[at->c]] = cell[at->b];   NEXT();
    CASE(JUMP):          at += at->a;                                         NEXT();
    CASE(JUMP_IF):       if (cell[at->b] > 0) at += at->a;                    NEXT();
    CASE(JUMP_UNLESS):   if (!(cell[at->b] > 0)) at += at->a;                 NEXT();
    CASE(TEST_LESS):       at = branch(cell, at, cell[at->b] < cell[at->c]);  NEXT();
    CASE(TEST_LESS_EQUAL): at = branch(cell, at, cell[at->b] <= cell[at->c]); NEXT();
    CASE(TEST_EQUAL):      at = branch(cell, at, cell[at->b] == cell[at->c]); NEXT();
    CASE(MOVE_IF):       /* by arithmetic, since a branch on data would often be mispredicted */
        cell[at->a] = cell[at->a + (uint32_t)cell[at->c] * (at->b - at->a)];
        NEXT();
    CASE(CHECK_INDEX):
        if (!(cell[at->b] >= 0 && cell[at->b] < at->c && cell[at->b] == (uint32_t)cell[at->b]))
            refuse_index(machine, at);
        NEXT();

    /* Each of these overwrites `made`, so that it need not be kept across the call. */
    CASE(MATH):
        cell[at->a] = made = math_functions[at->c].apply(cell[at->b]);
        NEXT();
    CASE(CALL):
        cell[at->a] = made = call(machine, at);
        NEXT();
    CASE(NATIVE): {
        const struct native_call *native = &machine->code->native_calls.items[at->c];
        cell[at->a] = made = native->function(machine, cell + at->b, native);
        NEXT();
    }
    CASE(ASSIGN):
        machine->assign(machine, at->a, item_in(cell, at->c), cell[at->b], at->site);
        made = 0;
        NEXT();
    CASE(REMARK):
        if (machine->remark)
            machine->remark(machine, at->a, cell[at->b]);
        made = 0;
        NEXT();
    CASE(SETTLE):
        if (cell[at->a] != cell[at->b]) {
            settle(machine, at);
            made = 0;
        }
        NEXT();
    CASE(BATCH):
        batch_execute(cell, at + 1, at->a);
        at += at->a;
        made = cell[at->a];
        NEXT();
    CASE(TOTAL):
        batch_total(cell, at + 1, at->a);
        at += at->a;
        made = cell[at->a];
        NEXT();
    CASE(DECIDE):
        if (machine->tape) {
            tape_execute(machine, at++);
            made = 0;
        }
        NEXT();
    CASE(LOOP):
        count_lap(machine, at);
        at -= at->a;
        NEXT();
    }
    /* clang-format on */
}

double machine_run(struct machine *machine, uint32_t entry)
{
    machine->laps = 0;
    return execute(machine, entry);
}

/* ---- For routines --------------------------------------------------------------------------- */

static const struct instruction *instruction_at(const struct machine *machine, uint32_t at)
{
    return machine->code->instructions.items + at;
}

static double call_at(struct machine *machine, uint32_t at)
{
    return call(machine, instruction_at(machine, at));
}

static void settle_at(struct machine *machine, uint32_t at)
{
    settle(machine, instruction_at(machine, at));
}

static bool decide_at(struct machine *machine, uint32_t at)
{
    if (machine->tape)
        tape_execute(machine, instruction_at(machine, at));
    return machine->tape;
}

static void count_lap_at(struct machine *machine, uint32_t at)
{
    count_lap(machine, instruction_at(machine, at));
}

static void refuse_index_at(struct machine *machine, uint32_t at)
{
    refuse_index(machine, instruction_at(machine, at));
}

void machine_adopt_routines(struct code *code, const struct routines *routines,
                            assign_function *assign)
{
    struct kernel_call *calls =
        arena_array(code->arena, code->native_calls.count, struct kernel_call);
    for (size_t i = 0; i < code->native_calls.count; i++)
        calls[i] = (struct kernel_call){code->native_calls.items[i].function,
                                        &code->native_calls.items[i]};
    struct adopted *adopted = arena_alloc(
        code->arena, 1, sizeof *adopted + code->instructions.count * sizeof *adopted->routines);
    adopted->kernel =
        (struct kernel){calls,        assign,          call_at,      settle_at, decide_at,
                        count_lap_at, refuse_index_at, remainder_of, modulo};
    for (const struct routine_entry *each = routines->entries; each->run; each++)
        adopted->routines[each->entry] = each->run;
    code->adopted = adopted;
}
