/* Ranked lists, and the functions put, get and size. */
#include "blocks/library.h"

#include "kernel/channels.h"
#include "kernel/statistics.h"

enum rank { RANK_FIFO, RANK_LIFO, RANK_INCREASING, RANK_DECREASING };

enum { MOST_ENTRIES = 100 * 1000 * 1000 };

/* Its memory holds a row for each entry. The rows of a sorted list form a binary heap, and after
 * the fields each has the number of its arrival, which breaks ties. */
struct list {
    const char *path;
    enum rank rank;
    uint32_t field_count, width, key;
    uint32_t memory;
    uint32_t mark; /* a cell: where a queue's rows begin, or the arrivals in a sorted list */
    uint32_t size, size_cell; /* a channel, and its cell */
    index_vec fields;         /* channels with the entry last taken, if the fields have names */
};

static bool is_sorted(const struct list *list)
{
    return list->rank >= RANK_INCREASING;
}

static bool is_plain_queue(const struct list *list)
{
    return list->rank == RANK_FIFO && !list->fields.count;
}

/* ---- The heap ------------------------------------------------------------------------------- */

static bool precedes(const struct list *list, const double *a, const double *b)
{
    if (a[list->key] == b[list->key])
        return a[list->field_count] < b[list->field_count];
    return (a[list->key] < b[list->key]) == (list->rank == RANK_INCREASING);
}

/* Swaps two rows if the child should come first, and returns whether it has. */
static bool promote(const struct list *list, double *rows, size_t child)
{
    double *lower = rows + child * list->width, *upper = rows + (child - 1) / 2 * list->width;
    if (!precedes(list, lower, upper))
        return false;
    for (uint32_t i = 0; i < list->width; i++) {
        double value = lower[i];
        lower[i] = upper[i];
        upper[i] = value;
    }
    return true;
}

static void rise(const struct list *list, double *rows, size_t row)
{
    while (row > 0 && promote(list, rows, row))
        row = (row - 1) / 2;
}

static void sink(const struct list *list, double *rows, size_t count)
{
    for (size_t child = 1; child < count; child = 2 * child + 1) {
        const double *left = rows + child * list->width;
        child += child + 1 < count && precedes(list, left + list->width, left);
        if (!promote(list, rows, child))
            return;
    }
}

/* ---- While running -------------------------------------------------------------------------- */

/* A queue first gives up the rows that have been taken, if they are the greater part. */
static void make_room(struct run *run, const struct list *list, number_vec *rows)
{
    size_t taken = list->rank == RANK_FIFO ? (size_t)run->cell[list->mark] : 0;
    if (2 * taken > rows->count) {
        rows->count -= taken;
        memmove(rows->items, rows->items + taken, rows->count * sizeof *rows->items);
        run->cell[list->mark] = 0;
    }
    vec_reserve(run->machine.arena, rows, list->width);
}

static double put(struct machine *machine, const double *fields, const struct native_call *call)
{
    struct run *run = run_of(machine);
    const struct list *list = call->data;
    number_vec *rows = &run->memories[list->memory];
    double size = run->cell[list->size_cell];
    if (size >= MOST_ENTRIES)
        machine_fail(machine, call->origin, "the list '%s' has grown to %d million entries",
                     list->path, MOST_ENTRIES / 1000000);
    if (rows->count + list->width > rows->capacity)
        make_room(run, list, rows);
    double *row = rows->items + rows->count;
    rows->count += list->width;
    for (uint32_t i = 0; i < list->field_count; i++)
        row[i] = fields[i];
    if (is_sorted(list)) {
        if (isnan(row[list->key]))
            machine_fail(machine, call->origin, "'%s' cannot rank NaN (not a number)", list->path);
        row[list->field_count] = run->cell[list->mark]++;
        rise(list, rows->items, (size_t)size);
    }
    run_set(run, list->size, size + 1);
    return 0;
}

static double get(struct machine *machine, const double *arguments, const struct native_call *call)
{
    (void)arguments;
    struct run *run = run_of(machine);
    const struct list *list = call->data;
    number_vec *rows = &run->memories[list->memory];
    double size = run->cell[list->size_cell];
    if (size == 0)
        machine_fail(machine, call->origin, "the list '%s' is empty; test its size before get",
                     list->path);
    double *row = rows->items;
    if (list->rank == RANK_FIFO) {
        row += (int64_t)run->cell[list->mark];
        run->cell[list->mark] += list->width;
    } else {
        rows->count -= list->width;
        row += list->rank == RANK_LIFO ? rows->count : 0;
    }
    double first = row[0];
    for (size_t i = 0; i < list->fields.count; i++)
        run_set(run, list->fields.items[i], row[i]);
    if (is_sorted(list)) {
        memmove(row, row + rows->count, list->width * sizeof *row);
        sink(list, row, (size_t)size - 1);
    }
    run_set(run, list->size, size - 1);
    return first;
}

static inline void resize(struct run *run, const struct list *list, double change)
{
    const struct channel *size = &run->program->channels.items[list->size];
    run_change(run, size, 0, run->cell[size->cell] + change);
}

/* The same two, faster, for a queue of single values. */
static double enqueue(struct machine *machine, const double *fields, const struct native_call *call)
{
    struct run *run = run_of(machine);
    const struct list *list = call->data;
    number_vec *rows = &run->memories[list->memory];
    if (rows->count == rows->capacity)
        return put(machine, fields, call);
    rows->items[rows->count++] = fields[0];
    resize(run, list, 1);
    return 0;
}

static double dequeue(struct machine *machine, const double *none, const struct native_call *call)
{
    struct run *run = run_of(machine);
    const struct list *list = call->data;
    if (run->cell[list->size_cell] == 0)
        return get(machine, none, call);
    double first = run->memories[list->memory].items[(int64_t)run->cell[list->mark]++];
    resize(run, list, -1);
    return first;
}

static void clear(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct list *list = self;
    run->memories[list->memory].count = 0;
    run->cell[list->mark] = 0;
    run_set(run, list->size, 0);
}

/* ---- The functions -------------------------------------------------------------------------- */

struct list_plan {
    struct list *list;
    struct function fields;
};

/* The list that a call names first, or NULL, which is reported. */
static const struct block *list_in(struct unit *unit, const struct node *call)
{
    const struct node *name = call->first;
    struct symbol symbol;
    if (name && name->kind == NODE_NAME) {
        const struct port *port = build_find(build_of(unit), scope_of(unit), name->text).port;
        if (port && port->block->kind == &list_kind)
            return port->block;
        if (!resolve(unit, name, &symbol))
            return NULL;
    }
    diag_error(unit->diag, call->origin, "the first argument of '%s' must name a <list>",
               call->text);
    return NULL;
}

static bool has_values(struct unit *unit, const struct node *call, size_t wanted)
{
    return call->count == 1 + wanted ||
           diag_error(unit->diag, call->origin, "'%s' takes the list and %zu value%s here, not %u",
                      call->text, wanted, wanted == 1 ? "" : "s", (unsigned)call->count - 1);
}

static struct operand compile_put(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "change a list");
    const struct block *block = list_in(unit, call);
    const struct list_plan *plan = block ? block->data : NULL;
    if (!plan || !has_values(unit, call, plan->list->field_count))
        return operand_faulty();
    struct operand *values = arena_array(unit->arena, call->count, struct operand);
    size_t i = 0;
    for (const struct node *node = call->first->next; node; node = node->next, i++) {
        values[i] = compile_value(
            unit, node, plan->fields.parameters.items[i],
            arena_format(unit->arena, "the field '%s'", plan->fields.parameter_names.items[i]));
        if (node->next) /* which may get from a list, and so change what has been read */
            values[i] = emit_copy(unit, values[i]);
    }
    native_function *function = is_plain_queue(plan->list) ? enqueue : put;
    return emit_native(unit, (struct native_call){function, plan->list, 0, call->origin},
                       TYPE_NOTHING, values, i);
}

static struct operand compile_get(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "change a list");
    const struct block *block = list_in(unit, call);
    const struct list_plan *plan = block ? block->data : NULL;
    if (!plan || !has_values(unit, call, 0))
        return operand_faulty();
    native_function *function = is_plain_queue(plan->list) ? dequeue : get;
    return emit_native(unit, (struct native_call){function, plan->list, 0, call->origin},
                       plan->fields.parameters.items[0], NULL, 0);
}

static struct operand compile_size(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    if (!list_in(unit, call) || !has_values(unit, call, 0))
        return operand_faulty();
    return emit_copy(unit, compile_expression(unit, call->first));
}

static const struct intrinsic functions[] = {
    {"put", compile_put, NULL}, {"get", compile_get, NULL}, {"size", compile_size, NULL}, {0}};

/* ---- The block ------------------------------------------------------------------------------ */

static enum rank rank_of(struct build *build, const struct block *block)
{
    static const char *const ranks[] = {"fifo", "lifo", "increasing", "decreasing"};
    const char *name = item_text(block->item, "rank");
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        if (!name || same(name, ranks[i]))
            return (enum rank)i;
    build_error(build, block_origin(block),
                "the rank must be 'fifo', 'lifo', 'increasing' or 'decreasing', not '%s'", name);
    return RANK_FIFO;
}

static uint32_t key_of(struct build *build, const struct block *block, const string_vec *names)
{
    struct source by = item_source(block->item, "by");
    struct suggestion suggestion = {.wanted = by.text};
    for (uint32_t i = 0; i < names->count; i++) {
        if (!by.text || same(by.text, names->items[i]))
            return i;
        suggestion_offer(&suggestion, names->items[i]);
    }
    build_error(build, by.origin, "'%s' has no field '%s'%s", block->name, by.text,
                suggestion_text(build->scratch, &suggestion));
    return 0;
}

static void declare_fields(struct build *build, struct block *block, struct list_plan *plan)
{
    struct code *code = &build->program->code;
    struct function *fields = &plan->fields;
    struct source source = item_source(block->item, "fields");
    if (source.text)
        read_parameters(code, fields, source, build->diag);
    for (size_t i = 0; i < fields->parameters.count; i++) {
        const char *name = fields->parameter_names.items[i];
        uint32_t channel = build_inner_channel(build, block, name, fields->parameters.items[i], 0);
        vec_push(build->arena, &plan->list->fields, channel);
        build_initial_value(build, block, channel, 0);
        build_expose(build, block, arena_format(build->scratch, "%s.%s", block->name, name),
                     channel);
    }
    if (!fields->parameters.count)
        read_parameters(code, fields, (struct source){"value", source.origin}, build->diag);
}

static void declare_list(struct build *build, struct block *block)
{
    struct list_plan *plan = block->data = arena_make(build->scratch, struct list_plan);
    struct list *list = plan->list = arena_make(build->arena, struct list);
    declare_fields(build, block, plan);
    list->path = block->path;
    list->rank = rank_of(build, block);
    list->field_count = (uint32_t)plan->fields.parameters.count;
    list->width = list->field_count + is_sorted(list);
    list->key = key_of(build, block, &plan->fields.parameter_names);
    list->memory = build->program->memory_count++;
    list->mark = code_cells(&build->program->code, 1);
    if (is_sorted(list) && plan->fields.parameters.items[list->key] != TYPE_NUMBER)
        build_error(build, block_origin(block), "a list is ranked by a number; name one with 'by'");
    if (!is_sorted(list) && item_text(block->item, "by"))
        build_error(build, block_origin(block), "'by' needs the rank 'increasing' or 'decreasing'");
    build_at(build, block, MOMENT_INITIALISE, clear, list);
    if (block->activity != ROOT_ACTIVITY) /* hooked before the exit code, so called after it */
        build_at(build, block, MOMENT_STOP, clear, list);
    struct element *readout = build_element(build, block, FIGURE_READOUT);
    vec_push(build->scratch, &readout->series, (struct series){block->name, block->ports->id});
}

static void build_ranked_list(struct build *build, struct block *block)
{
    struct list *list = ((struct list_plan *)block->data)->list;
    list->size = block->ports->channel;
    list->size_cell = build_channel_cell(build, list->size);
    build_channel_statistics(build, "list", block->path, list->size);
}

const struct kind list_kind = {"list",
                               " rank fields by ",
                               {{"out", PORT_LEVEL}},
                               .intrinsics = functions,
                               .declare = declare_list,
                               .build = build_ranked_list};
