/* The language: each piece of code becomes one native call, and its faults point back into it. */
#include "expr/remarks.h"
#include "ext/javascript/bindings.h"
#include "ext/javascript/javascript.h"
#include "ext/javascript/session.h"

enum { LONGEST_QUOTATION = 80 };

/* Where a line of some code begins, after its blanks. Lines count from 1. */
static struct source line_of(struct source code, uint32_t line)
{
    const char *at = code.text;
    for (const char *end; line > 1 && (end = strchr(at, '\n')); line--, at = end + 1)
        code.origin.line_breaks++;
    at += strspn(at, " \t");
    code.origin.offset += (uint32_t)(at - code.text);
    return (struct source){at, code.origin};
}

/* The code of a machine may have been written by an importer, so that its lines are not those of
 * the file. It is quoted instead. */
static const char *quote_line(struct arena *arena, const char *message, const char *line)
{
    size_t length = strcspn(line, "\n");
    while (length > LONGEST_QUOTATION || is_utf8_continuation(line[length]))
        length--;
    return length ? arena_format(arena, "%s, in: %.*s", message, (int)length, line) : message;
}

duk_ret_t report_fault(duk_context *context)
{
    const struct realm *realm = native_self(context);
    struct machine *machine = &heap_of(context)->run->machine;
    uint32_t number = duk_require_uint(context, 0), line = duk_require_uint(context, 1);
    struct source code = number < realm->pieces.count ? realm->pieces.items[number]->source
                                                      : (struct source){"", realm->origin};
    struct source culprit = line ? line_of(code, line) : (struct source){"", code.origin};
    struct arena *scratch = arena_child(machine->arena);
    const char *message = arena_strdup(scratch, text_at(context, 2));
    if (duk_to_boolean(context, 3))
        machine_fail(machine, culprit.origin, "%s", message);
    code.origin.part = NULL;
    diag_warning(machine->diag, code.origin, "%s", quote_line(scratch, message, culprit.text));
    arena_free(scratch);
    return 0;
}

static double run_piece(struct machine *machine, const double *arguments,
                        const struct native_call *call)
{
    (void)arguments;
    return realm_run(run_of(machine), call->data);
}

static struct piece *add_piece(struct unit *unit, struct realm *realm, struct source source)
{
    struct build *build = build_of(unit);
    struct piece *piece = arena_make(build->arena, struct piece);
    *piece = (struct piece){.realm = realm,
                            .number = (uint32_t)realm->pieces.count,
                            .source = {arena_strdup(build->arena, source.text), source.origin}};
    piece->stream = build_unit_stream(unit, "Math.random");
    vec_push(build->arena, &realm->pieces, piece);
    return piece;
}

struct operand emit_piece(struct unit *unit, const char *before, struct source source,
                          const char *after, enum type type)
{
    struct build *build = build_of(unit);
    struct realm *realm = realm_of(build, scope_of(unit));
    struct piece *piece = add_piece(unit, realm, source);
    struct bytecode compiled =
        js_compile(realm->workshop->compiler, build->arena,
                   arena_format(unit->arena, "%u", (unsigned)piece->number),
                   arena_format(unit->arena, "%s%s\n%s", before, source.text, after));
    if (compiled.fault) {
        diag_error(unit->diag, line_of(source, compiled.line).origin,
                   "this is not JavaScript (ECMAScript 5): %s", compiled.fault);
        return operand_faulty();
    }
    piece->bytecode = compiled.bytes;
    piece->type = type;
    bind_names(unit, realm, piece);
    return emit_native(unit, (struct native_call){run_piece, piece, 0, source.origin}, type, NULL,
                       0);
}

static struct operand compile_javascript(struct unit *unit, struct source source, enum type type)
{
    if (type == TYPE_NOTHING) {
        note_action(unit, source.origin, "run JavaScript");
        return emit_piece(unit, "", source, "", type);
    }
    struct remark_start start = unit->remarks ? remark_begin(unit) : (struct remark_start){0};
    struct operand value =
        emit_piece(unit, "(", source, ")", type == TYPE_UNKNOWN ? TYPE_NUMBER : type);
    if (unit->remarks)
        remark_end_foreign(unit, start, source, value);
    return value;
}

const struct language javascript_language = {"javascript", compile_javascript};

const struct kind *const javascript_kinds[] = {&javascript_var_kind, &session_kind, &invoke_kind,
                                               &invoked_kind, NULL};
