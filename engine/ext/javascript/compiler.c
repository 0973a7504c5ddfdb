#include "ext/javascript/compiler.h"

#include "base/resources.h"
#include "ext/javascript/heap.h"

#include <stdlib.h>

struct heap *js_compiler(struct arena *arena)
{
    return heap_new(arena, NULL);
}

struct order {
    const char *name, *text;
    duk_uint_t flags;
};

static duk_ret_t compile_and_dump(duk_context *context, void *data)
{
    const struct order *order = data;
    duk_push_string(context, order->name);
    duk_compile_string_filename(context, order->flags, order->text);
    duk_dump_function(context);
    return 1;
}

/* The message ends in " (line 3)", or " (line 3, end of input)". */
static struct bytecode read_fault(struct arena *arena, const char *message)
{
    const char *colon = strstr(message, ": "), *place = strstr(message, " (line ");
    message = colon ? colon + strlen(": ") : message;
    return (struct bytecode){
        .fault = arena_strndup(arena, message,
                               place > message ? (size_t)(place - message) : strlen(message)),
        .line = place ? (uint32_t)strtoul(place + strlen(" (line "), NULL, 10) : 1};
}

static struct bytecode fulfil(struct heap *compiler, struct arena *arena, struct order order)
{
    duk_context *context = compiler->context;
    struct bytecode result = {0};
    heap_begin_task(compiler);
    if (duk_safe_call(context, compile_and_dump, &order, 0, 1) == DUK_EXEC_SUCCESS) {
        const void *bytes = duk_get_buffer(context, -1, &result.bytes.size);
        result.bytes.data = arena_copy(arena, bytes, result.bytes.size, 1);
    } else if (compiler->is_full) {
        arena_exhausted(arena);
    } else {
        result = read_fault(arena, duk_safe_to_string(context, -1));
    }
    duk_pop(context);
    return result;
}

struct bytecode js_compile(struct heap *compiler, struct arena *arena, const char *name,
                           const char *text)
{
    return fulfil(compiler, arena, (struct order){name, text, 0});
}

struct bytes js_compile_script(struct heap *compiler, struct arena *arena, const char *name)
{
    const char *path = arena_format(arena, "engine/ext/javascript/scripts/%s.js", name);
    struct order order = {name, resource_find(path).data, DUK_COMPILE_FUNCTION};
    return fulfil(compiler, arena, order).bytes;
}
