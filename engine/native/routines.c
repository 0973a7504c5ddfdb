#include "native/routines.h"

#include "base/resources.h"
#include "base/text.h"
#include "native/statements.h"

#include <inttypes.h>

/* Compilers take more than linear time over a long function, and a second for 2,000 instructions.
 */
enum { LONGEST_PART = 200, MOST_INSTRUCTIONS = 100 * 1000 };

#define PARAMETERS "struct machine *machine, double *cell, const struct kernel *kernel"

struct writer {
    struct build *build;
    struct scribe scribe;
    struct spelling spelling;
    struct text out, table;
    bool *has_label;
    bool is_readable;
    size_t instructions; /* so far */
};

/* What a routine is made from. */
struct subject {
    uint32_t entry;
    const char *name, *purpose;
    const struct item *item; /* or NULL */
};

static enum opcode op_at(const struct writer *writer, uint32_t at)
{
    return writer->scribe.code->instructions.items[at].op;
}

/* Marks its labels, and returns the end: after the first return that no jump leads past. */
static uint32_t survey(struct writer *writer, uint32_t entry)
{
    for (uint32_t at = entry, furthest = entry;; at++) {
        uint32_t target = jump_target(writer->scribe.code, at);
        if (target != NO_INDEX) {
            writer->has_label[target] = true;
            furthest = target > furthest ? target : furthest;
        }
        if (op_at(writer, at) == OP_RETURN && at >= furthest)
            return at + 1;
    }
}

/* The end of a stretch of at least LONGEST_PART instructions that nothing enters or leaves; or
 * `first` if there is none. */
static uint32_t end_of_part(const struct writer *writer, uint32_t first, uint32_t end)
{
    for (uint32_t at = first, furthest = first; at < end; at++) {
        enum opcode op = op_at(writer, at);
        uint32_t target = jump_target(writer->scribe.code, at);
        if (op == OP_RETURN || op == OP_YIELD || op == OP_LOOP)
            return first;
        furthest = target != NO_INDEX && target > furthest ? target : furthest;
        if (at - first >= LONGEST_PART && at >= furthest && op != OP_DECIDE)
            return at + 1;
    }
    return first;
}

static bool has_loop(const struct writer *writer, uint32_t first, uint32_t end)
{
    while (first < end && op_at(writer, first) != OP_LOOP)
        first++;
    return first < end;
}

/* Writes the beginning of a long routine as functions of their own, and the calls of those. Returns
 * where the rest begins. */
static uint32_t write_parts(struct writer *writer, uint32_t first, uint32_t end, struct text *calls)
{
    if (has_loop(writer, first, end))
        return first;
    for (uint32_t next; (next = end_of_part(writer, first, end)) > first; first = next) {
        text_add_format(&writer->out, "\nPART part_%u(" PARAMETERS ")\n{\n", (unsigned)first);
        write_statements(&writer->scribe, first, next);
        text_add(&writer->out, "}\n");
        text_add_format(calls, "    part_%u(machine, cell, kernel);\n", (unsigned)first);
    }
    return first;
}

static void write_heading(struct writer *writer, struct subject subject)
{
    struct text *out = &writer->out;
    struct arena *arena = out->arena;
    struct origin origin = subject.item ? subject.item->origin : (struct origin){0};
    text_add(out, "/* ");
    spell_comment(out, arena_format(arena, "%s: %s", *subject.name ? subject.name : "the model",
                                    subject.purpose));
    if (origin.file) {
        text_add(out, ", from ");
        spell_comment(out,
                      arena_format(arena, "%s:%u", path_name(origin.file), (unsigned)origin.line));
    }
    if (subject.item)
        vec_each (const struct attribute, code, &subject.item->attributes)
            if (same(code->name, subject.purpose)) {
                text_add(out, "\n *     ");
                spell_comment(out, code->source.text);
            }
    text_add(out, " */\n");
}

static void add_entry(struct writer *writer, uint32_t entry, const char *name)
{
    text_add_format(&writer->table, "    {%u, %s},\n", (unsigned)entry, name);
}

/* A process goes on after the yield at which it has waited. */
static void write_resumptions(struct writer *writer, uint32_t first, uint32_t end, const char *name)
{
    for (uint32_t at = first + 1; at < end; at++) {
        if (op_at(writer, at - 1) != OP_YIELD)
            continue;
        text_add_format(&writer->out, "    if (entry == %u)\n        goto at_%u;\n", (unsigned)at,
                        (unsigned)at);
        add_entry(writer, at, name);
    }
}

static void write_routine(struct writer *writer, struct subject subject)
{
    struct arena *arena = writer->out.arena;
    uint32_t end = survey(writer, subject.entry);
    writer->instructions += end - subject.entry;
    if (writer->instructions > MOST_INSTRUCTIONS)
        return;
    const char *name =
        writer->is_readable
            ? spell_identifier(&writer->spelling, "do",
                               arena_format(arena, "%s %s", subject.name, subject.purpose))
            : arena_format(arena, "do_%u", (unsigned)subject.entry);
    struct text calls = {.arena = arena};
    uint32_t rest = write_parts(writer, subject.entry, end, &calls);
    text_add_char(&writer->out, '\n');
    if (writer->is_readable)
        write_heading(writer, subject);
    text_add_format(&writer->out, "ROUTINE(%s)\n{\n", name);
    add_entry(writer, subject.entry, name);
    write_resumptions(writer, rest, end, name);
    text_add(&writer->out, text_string(&calls));
    write_statements(&writer->scribe, rest, end);
    text_add(&writer->out, "}\n");
}

/* What runs most often goes first, in case there is too much. */
static void write_all(struct writer *writer)
{
    const struct program *program = writer->build->program;
    vec_each (const struct region, region, &program->regions)
        if (region->entry < program->code.instructions.count) /* or it has only listeners */
            write_routine(
                writer, (struct subject){region->entry, "signals", "in their static order", NULL});
    vec_each (const struct function, function, &program->code.functions)
        if (function->entry != NO_INDEX)
            write_routine(writer, (struct subject){function->entry, function->name, "body", NULL});
    vec_each (const struct formula_note, note, &writer->build->formula_notes)
        write_routine(writer,
                      (struct subject){note->entry, note->block->path ? note->block->path : "",
                                       note->purpose, note->block->item});
}

static const char macros[] = "#if defined(__GNUC__)\n"
                             "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                             "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
                             "#define PART __attribute__((noinline)) static void\n"
                             "#else\n"
                             "#define PART static void\n"
                             "#endif\n"
                             "#define ROUTINE(name) \\\n"
                             "    static double name(" PARAMETERS ", uint32_t entry)\n\n";

static const char helpers[] =
    "\n/* A compiler that knew the argument of a function might round otherwise than libm. */\n"
    "static inline double unseen(volatile double x)\n{\n"
    "    return x;\n}\n\n"
    "static inline bool is_index(double x, uint32_t count)\n{\n"
    "    return x >= 0 && x < count && x == (uint32_t)x;\n}\n";

static const char *write_text(struct build *build, const char *fingerprint)
{
    struct arena *arena = build->scratch;
    const struct code *code = &build->program->code;
    struct writer writer = {build,
                            .spelling.arena = arena,
                            .out.arena = arena,
                            .table.arena = arena,
                            .has_label = arena_array(arena, code->instructions.count + 1, bool),
                            .is_readable = fingerprint};
    writer.scribe = (struct scribe){&writer.out, code, &writer.spelling, writer.has_label};
    text_add(&writer.out, macros);
    text_add(&writer.out, resource_find("engine/expr/routine.h").data);
    text_add(&writer.out, helpers);
    if (writer.is_readable) {
        text_add(&writer.out,
                 "\n/* Where the model's values lie among the cells of a run, whose others are "
                 "temporary;\n * and the numbers by which the kernel knows its variables. */\n");
        spelling_learn(&writer.spelling, build, &writer.out);
    }
    write_all(&writer);
    if (writer.instructions > MOST_INSTRUCTIONS)
        diag_warning(build->diag, origin_of_file(build->program->origin.file),
                     "the model has more than %d instructions; the rest are interpreted",
                     MOST_INSTRUCTIONS);
    text_add_format(&writer.out,
                    "\nstatic const struct routine_entry entries[] = {\n%s    {0, 0},\n};\n\n"
                    "const struct routines " ROUTINES_SYMBOL " = {\"%s\", entries};\n",
                    text_string(&writer.table), fingerprint ? fingerprint : "");
    return text_string(&writer.out);
}

const char *routines_bare(struct build *build)
{
    return write_text(build, NULL);
}

const char *routines_fingerprint(struct build *build)
{
    const struct code *code = &build->program->code;
    struct text all = {.arena = build->scratch};
    text_add(&all, routines_bare(build));
    vec_each (const uint32_t, cell, &code->constant_cells)
        text_add_format(&all, "%u=%s\n", (unsigned)*cell,
                        spell_number(all.arena, code->cells.items[*cell]));
    return arena_format(all.arena, RUBE_VERSION " %016" PRIx64, name_hash(all.bytes));
}

const char *routines_readable(struct build *build)
{
    return write_text(build, routines_fingerprint(build));
}
