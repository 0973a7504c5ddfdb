/* Bindings and outputs during a run: as globals of a realm, and the host's functions behind them.
 */
#include "ext/javascript/bindings.h"

/* A name means what it does where the running piece stands. A function that another piece has
 * defined may mention more. */
static const struct binding *binding_for(duk_context *context, const struct realm *realm, int arity)
{
    const struct piece *piece = heap_of(context)->piece;
    uint32_t path = duk_require_uint(context, 0);
    const struct binding *binding =
        piece && piece->realm == realm
            ? binding_among(piece->bindings.items, piece->bindings.count, path, arity)
            : NULL;
    binding = binding ? binding
                      : binding_among(realm->bindings.items, realm->bindings.count, path, arity);
    if (!binding)
        (void)duk_type_error(context, "'%s' cannot be called with %d arguments here",
                             realm->paths.list.items[path], arity);
    return binding;
}

/* The arguments follow the path on the stack. Converting them may run code, so none is stored until
 * all are known. */
static double evaluate(duk_context *context, const struct realm *realm,
                       const struct binding *binding, struct formula formula)
{
    struct run *run = heap_of(context)->run;
    double arguments[MOST_ARGUMENTS];
    duk_idx_t count = duk_get_top(context) - 1;
    for (duk_idx_t i = 0; i < count; i++)
        arguments[i] = value_at(context, i + 1, binding->parameters[i]);
    memcpy(run->cell + realm->arguments, arguments, (size_t)count * sizeof *arguments);
    return run_value(run, formula);
}

/* read(path, index) */
static duk_ret_t read_binding(duk_context *context)
{
    const struct realm *realm = native_self(context);
    const struct binding *binding = binding_for(context, realm, NOT_CALLED);
    push_value(context, binding->nature.type, evaluate(context, realm, binding, binding->read));
    return 1;
}

/* write(path, index, value), which returns false if the name is free to be taken. */
static duk_ret_t write_binding(duk_context *context)
{
    const struct realm *realm = native_self(context);
    const struct binding *binding = binding_for(context, realm, NOT_CALLED);
    bool can_write = binding->write.entry != NO_INDEX;
    if (can_write)
        evaluate(context, realm, binding, binding->write);
    else if (binding->is_declared)
        return duk_type_error(context, "'%s' can only be read",
                              realm->paths.list.items[binding->path]);
    duk_push_boolean(context, can_write);
    return 1;
}

/* call(path, arguments...) */
static duk_ret_t call_binding(duk_context *context)
{
    const struct realm *realm = native_self(context);
    const struct binding *binding = binding_for(context, realm, duk_get_top(context) - 1);
    push_value(context, binding->nature.type, evaluate(context, realm, binding, binding->read));
    return 1;
}

/* emit(port, value), which returns whether there is such an output. */
static duk_ret_t emit_message(duk_context *context)
{
    const struct realm *realm = native_self(context);
    struct run *run = heap_of(context)->run;
    const char *name = text_at(context, 0);
    const struct exit *exit = realm->exits.items, *end = exit + realm->exits.count;
    while (exit < end && !same(exit->name, name) && !(exit->label && same(exit->label, name)))
        exit++;
    if (exit < end) {
        enum type type = run->program->channels.items[exit->channel].type;
        double value = value_at(context, 1, type);
        if (isnan(value))
            return duk_type_error(
                context, "'%s' carries numbers; for words give it type=\"string\"", exit->name);
        run_send(run, exit->outlet, value);
    }
    duk_push_boolean(context, exit < end);
    return 1;
}

static const struct native binding_natives[] = {{"read", read_binding},
                                                {"write", write_binding},
                                                {"call", call_binding},
                                                {"emit", emit_message},
                                                {0}};

static void tell_steward(duk_context *context, const char *method, const char *name, double number,
                         double length)
{
    duk_get_prop_string(context, -1, method);
    push_text(context, name);
    duk_push_number(context, number);
    duk_push_number(context, length);
    duk_call(context, 3);
    duk_pop(context);
}

void expose_names(duk_context *context, const struct realm *realm)
{
    add_natives(context, -2, binding_natives, realm);
    vec_each (const struct binding *const, each, &realm->bindings)
        tell_steward(context, (*each)->arity == NOT_CALLED ? "exposeValue" : "exposeFunction",
                     realm->paths.list.items[(*each)->path], (*each)->path, (*each)->nature.length);
    vec_each (const struct exit, exit, &realm->exits)
        tell_steward(context, "exposeOutput", exit->name, 0, 0);
    vec_each (const struct variable, variable, &realm->variables)
        tell_steward(context, "reserve", variable->name, 0, 0);
}
