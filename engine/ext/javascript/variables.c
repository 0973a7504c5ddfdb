/* The kind of block for a variable of JavaScript: a global that can hold anything. The rest of the
 * model reads it through a channel, whose type is told from how its first value is written. */
#include "expr/lexer.h"
#include "ext/javascript/realm.h"
#include "ext/javascript/scanner.h"

enum { LONGEST_PUBLISHED = 1000 }; /* bytes of a string, since a run keeps each */

struct variable_plan {
    struct realm *realm;
    uint32_t number; /* in the realm */
    struct definition *definition;
    enum type type;
    bool is_shown; /* the type is certain, so that statistics and columns mean something */
};

/* TYPE_UNKNOWN unless the text is a literal. */
static enum type type_of_literal(const struct js_token *tokens)
{
    tokens += js_token_is(tokens, "-");
    if (tokens[0].kind == JS_END || tokens[1].kind != JS_END)
        return TYPE_UNKNOWN;
    if (js_token_is(tokens, "true") || js_token_is(tokens, "false"))
        return TYPE_BOOLEAN;
    return tokens->kind == JS_NUMBER   ? TYPE_NUMBER
           : tokens->kind == JS_STRING ? TYPE_STRING
                                       : TYPE_UNKNOWN;
}

static void define_variable(struct build *build, struct definition *definition)
{
    const struct variable_plan *plan = definition->block->data;
    uint32_t channel = build_channel(build, definition->block->id, plan->type, 0);
    plan->realm->variables.items[plan->number].channel = channel;
    definition->symbol = build_channel_symbol(build, channel);
    definition->symbol.advice = "; it belongs to JavaScript, which alone can assign it";
}

static void declare_variable(struct build *build, struct block *block)
{
    struct variable_plan *plan = block->data = arena_make(build->scratch, struct variable_plan);
    struct realm *realm = plan->realm = realm_of(build, block->scope);
    const char *name = word_or(item_text(block->item, "label"), block->name);
    const char *value = item_text(block->item, "value");
    enum type type = type_of_literal(js_scan(build->scratch, value ? value : ""));
    plan->is_shown = type != TYPE_UNKNOWN && !item_says(block->item, "private", "true");
    plan->type = type == TYPE_UNKNOWN ? TYPE_NUMBER : type;
    plan->number = names_add(&realm->variable_names, name);
    if (plan->number == realm->variables.count)
        vec_push(build->arena, &realm->variables,
                 (struct variable){realm->variable_names.list.items[plan->number], NO_INDEX});
    else
        build_error(build, block_origin(block),
                    "JavaScript already has a variable '%s' here; all states share their names",
                    name);
    if (item_text(block->item, "size"))
        build_error(build, block_origin(block),
                    "a variable of JavaScript has no size; give it an array as its value");
    plan->definition = build_define(build, block, define_variable);
}

/* As for a parameter, a string needs no quotes. */
static struct source first_value(struct build *build, struct block *block)
{
    const struct variable_plan *plan = block->data;
    struct source value = item_source(block->item, "value");
    const char *setting = build_setting(build, block);
    if (setting && plan->type == TYPE_STRING && !strchr("'\"", *setting ? *setting : ' '))
        setting = quoted_literal(build->scratch, setting);
    if (setting)
        block->settable = block->path;
    value.text = setting ? setting : value.text ? value.text : "undefined";
    return value;
}

static void build_variable(struct build *build, struct block *block)
{
    const struct variable_plan *plan = block->data;
    uint32_t channel = plan->definition->symbol.number;
    struct unit *unit = build_unit(build, block, block->scope, "value", NULL);
    emit_piece(
        unit,
        arena_format(unit->arena, "_x.declare(%u, function () { return (", (unsigned)plan->number),
        first_value(build, block), "); });", TYPE_NOTHING);
    build_hook(
        build, block->activity, MOMENT_INITIALISE,
        build_code_handler(build, block, block->activity, build_formula(unit, operand_nothing())));
    if (!plan->is_shown)
        return;
    if (plan->type != TYPE_STRING)
        build_channel_statistics(build, "var", block->path, channel);
    vec_push(build->scratch, &build->variables, (struct column){block->path, block->id});
}

const struct kind javascript_var_kind = {"javascript-var", " value set private size ",
                                         .declare = declare_variable, .build = build_variable};

static bool can_publish(duk_context *context, enum type type)
{
    if (type == TYPE_STRING)
        return duk_is_string(context, -1) && duk_get_length(context, -1) <= LONGEST_PUBLISHED;
    return duk_is_boolean(context, -1) || (duk_is_number(context, -1) && !duk_is_nan(context, -1));
}

void publish_variables(duk_context *context, const struct realm *realm)
{
    struct run *run = heap_of(context)->run;
    duk_push_global_object(context);
    vec_each (const struct variable, variable, &realm->variables) {
        enum type type = run->program->channels.items[variable->channel].type;
        push_text(context, variable->name);
        duk_get_prop(context, -2);
        if (can_publish(context, type))
            run_set(run, variable->channel, value_at(context, -1, type));
        duk_pop(context);
    }
    duk_pop(context);
}
