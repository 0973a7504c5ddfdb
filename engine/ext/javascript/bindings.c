/* Finding the names of the model that a piece mentions, and compiling a binding for each. */
#include "ext/javascript/bindings.h"

#include "ext/javascript/scanner.h"
#include "kernel/random.h"

#include <inttypes.h>

struct binder {
    struct unit *unit;
    struct build *build;
    struct realm *realm;
    struct piece *piece;
};

/* ---- Compiling ------------------------------------------------------------------------------ */

static struct unit *binding_unit(const struct binder *binder, const struct binding *binding)
{
    struct build *build = binder->build;
    /* That gives each piece draws of its own, which depend on nothing but its place. */
    const char *purpose =
        arena_format(binder->unit->arena, "%" PRIx64 " %d",
                     build->program->streams.items[binder->piece->stream], binding->arity);
    struct unit *unit =
        build_unit(build, block_of(binder->unit), scope_of(binder->unit), purpose, NULL);
    unit->remarks = false;
    for (uint32_t i = 0; i < MOST_ARGUMENTS; i++) {
        struct operand argument = operand_at(binding->parameters[i], binder->realm->arguments + i);
        unit_bind(unit, arena_format(unit->arena, "_%u", (unsigned)i),
                  (struct symbol){.operand = argument});
    }
    return unit;
}

static struct source own_source(const struct binder *binder, const char *text)
{
    struct origin element = binder->piece->source.origin;
    element.part = NULL;
    return (struct source){text, element};
}

static void compile_read(const struct binder *binder, struct binding *binding, const char *text)
{
    struct unit *unit = binding_unit(binder, binding);
    struct operand value = compile_expression(
        unit, parse_expression(unit->arena, own_source(binder, text), unit->diag));
    binding->nature.type = value.type;
    binding->read = build_formula(unit, value);
}

static void compile_write(const struct binder *binder, struct binding *binding, const char *target)
{
    struct unit *unit = binding_unit(binder, binding);
    const char *text = arena_format(unit->arena, "%s = _1", target);
    compile_statement(unit, parse_statements(unit->arena, own_source(binder, text), unit->diag));
    binding->write = build_formula(unit, operand_nothing());
}

static void compile_value_binding(const struct binder *binder, struct binding *binding,
                                  const char *path, struct symbol symbol)
{
    const char *target =
        symbol.operand.length ? arena_format(binder->unit->arena, "%s[_0]", path) : path;
    binding->nature = symbol.operand;
    binding->parameters[1] = symbol.operand.type;
    compile_read(binder, binding, target);
    if (symbol.kind == SYMBOL_VARIABLE)
        compile_write(binder, binding, target);
}

static void compile_call_binding(const struct binder *binder, struct binding *binding,
                                 const char *path, struct symbol symbol)
{
    struct text call = {.arena = binder->unit->arena};
    const struct function *function =
        symbol.kind == SYMBOL_FUNCTION ? &binder->unit->code->functions.items[symbol.number] : NULL;
    text_add_format(&call, "%s(", path);
    for (int i = 0; i < binding->arity; i++) {
        if (function && (size_t)i < function->parameters.count)
            binding->parameters[i] = function->parameters.items[i];
        text_add_format(&call, "%s_%d", i ? ", " : "", i);
    }
    text_add_char(&call, ')');
    compile_read(binder, binding, text_string(&call));
}

/* ---- Finding -------------------------------------------------------------------------------- */

const struct binding *binding_among(const struct binding *const *bindings, size_t count,
                                    uint32_t path, int arity)
{
    for (size_t i = 0; i < count; i++)
        if (bindings[i]->path == path && bindings[i]->arity == arity)
            return bindings[i];
    return NULL;
}

/* Of the functions that all code knows, JavaScript has its own for all but these. */
static bool is_offered(const char *name)
{
    for (size_t i = 0; distribution_at(i); i++)
        if (same(distribution_at(i)->name, name))
            return true;
    return same(name, "stop");
}

static bool look_up(const struct binder *binder, const char *path, int arity, struct symbol *symbol)
{
    struct unit *unit = binder->unit;
    struct node name = {.kind = arity == NOT_CALLED ? NODE_NAME : NODE_CALL, .text = path};
    if (arity == NOT_CALLED && same(path, "time"))
        return resolve(unit, &name, symbol);
    if (!unit->environment->find(unit, &name, arity != NOT_CALLED, symbol))
        return false;
    return arity == NOT_CALLED || symbol->kind == SYMBOL_FUNCTION || is_offered(path);
}

/* A condition waits for changes of the model's values, and an explanation shows them. It need not
 * wait for the realm's own, which only its own machine changes. */
static void note_reading(const struct binder *binder, const char *path, struct symbol symbol,
                         bool is_own)
{
    struct unit *unit = binder->unit;
    if (binder->piece->type == TYPE_NOTHING || symbol.operand.length)
        return;
    struct effects before = unit->effects;
    if (!symbol.operand.smooth)
        compile_expression(unit, &(struct node){.kind = NODE_NAME,
                                                .origin = own_source(binder, "").origin,
                                                .text = path});
    else if (unit->pure_as && !same(path, "time") && !same(path, "elapsed"))
        diag_warning(unit->diag, binder->piece->source.origin,
                     "'%s' changes all the time, but this condition is tried only at events; use "
                     "'when' to find the crossing",
                     path);
    if (is_own)
        unit->effects.channels.count = before.channels.count;
}

static void add_binding(const struct binder *binder, const char *path, int arity,
                        struct symbol symbol)
{
    struct build *build = binder->build;
    struct realm *realm = binder->realm;
    struct binding *binding = arena_make(build->arena, struct binding);
    const struct definition *definition =
        build_find(build, scope_of(binder->unit), path).definition;
    *binding = (struct binding){.path = names_add(&realm->paths, path),
                                .arity = arity,
                                .write = NO_FORMULA,
                                .is_declared = definition && arity == NOT_CALLED};
    struct diag_mark mark = diag_mark(build->diag);
    (arity == NOT_CALLED ? compile_value_binding : compile_call_binding)(binder, binding, path,
                                                                         symbol);
    /* The script may well mean a function of its own. */
    bool is_sound = diag_errors(build->diag) == mark.errors;
    diag_rewind(build->diag, mark);
    if (!is_sound)
        return;
    vec_push(build->arena, &binder->piece->bindings, binding);
    vec_push(build->arena, &realm->bindings, binding);
}

/* Returns whether the model has such a name. */
static bool bind(const struct binder *binder, const char *path, int arity)
{
    const struct piece *piece = binder->piece;
    uint32_t known = names_find(&binder->realm->paths, path);
    struct symbol symbol;
    if (binding_among(piece->bindings.items, piece->bindings.count, known, arity))
        return true;
    if (arity > MOST_ARGUMENTS || !look_up(binder, path, arity, &symbol))
        return false;
    const struct block *block = build_find(binder->build, scope_of(binder->unit), path).block;
    bool is_foreign = block && block->kind == &javascript_var_kind && !strchr(path, '.');
    bool is_own = names_find(&binder->realm->variable_names, path) != NO_INDEX;
    if (arity == NOT_CALLED && is_foreign == is_own)
        note_reading(binder, path, symbol, is_own);
    if (!is_foreign && !is_own)
        add_binding(binder, path, arity, symbol);
    return true;
}

static int count_arguments(const struct js_token *open)
{
    if (!js_token_is(open, "("))
        return NOT_CALLED;
    int count = open[1].depth > open->depth;
    for (const struct js_token *at = open + 1; at->kind != JS_END && at->depth > open->depth; at++)
        count += at->depth == open->depth + 1 && js_token_is(at, ",");
    return count;
}

/* Of a path such as a.b.c, the longest beginning that the model knows. */
static void bind_path(const struct binder *binder, const struct js_token *first)
{
    struct arena *arena = binder->unit->arena;
    const struct js_token *last = first;
    struct text path = {.arena = arena};
    text_add(&path, js_token_text(arena, first));
    bool is_own = names_find(&binder->realm->variable_names, path.bytes) != NO_INDEX;
    for (; !is_own && js_token_is(last + 1, ".") && last[2].kind == JS_NAME; last += 2)
        text_add_format(&path, ".%s", js_token_text(arena, last + 2));
    int arity = count_arguments(last + 1);
    while (!bind(binder, path.bytes, arity) && strchr(path.bytes, '.')) {
        *strrchr(path.bytes, '.') = '\0';
        arity = NOT_CALLED;
    }
}

static void find_exits(struct build *build, struct realm *realm, const struct block *scope)
{
    while (scope->kind->is_activity)
        scope = scope->scope;
    for (const struct port *port = scope->ports; port < scope->ports + scope->port_count; port++)
        if (!port_is_input(port) && port->outlet != NO_INDEX)
            vec_push(build->arena, &realm->exits,
                     (struct exit){port->name,
                                   arena_strdup(build->arena, item_text(port->item, "label")),
                                   port->outlet, port->channel});
}

void bind_names(struct unit *unit, struct realm *realm, struct piece *piece)
{
    struct binder binder = {unit, build_of(unit), realm, piece};
    if (!realm->arguments) {
        realm->arguments = code_cells(unit->code, MOST_ARGUMENTS);
        find_exits(binder.build, realm, scope_of(unit));
    }
    const struct js_token *tokens = js_scan(unit->arena, piece->source.text);
    for (const struct js_token *token = tokens; token->kind != JS_END; token++)
        if (token->kind == JS_NAME && (token == tokens || !js_token_is(token - 1, ".")))
            bind_path(&binder, token);
}
