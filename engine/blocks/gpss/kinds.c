/* Building a GPSS network: its own block, which owns the chains, and one for each statement. */
#include "blocks/kinds.h"

#include "base/number.h"
#include "blocks/gpss/draft.h"
#include "blocks/gpss/positions.h"

enum { IN, NEXT, JUMP, CURRENT, ENTRIES };

/* ---- Statements ----------------------------------------------------------------------------- */

static struct draft *draft_of(struct build *build, const struct block *block)
{
    const struct block *network = build_block_in(build, block->scope, "(gpss)");
    return network && network->kind == &gpss_kind ? network->data : NULL;
}

bool verb_counts_itself_in(enum verb verb)
{
    return verb == VERB_seize || verb == VERB_preempt || verb == VERB_enter || verb == VERB_test ||
           verb == VERB_gate || verb == VERB_transfer || verb == VERB_execute ||
           verb == VERB_generate || verb == VERB_advance;
}

#define BLOCK_FUNCTION(name) [VERB_##name] = perform_##name,
block_function *const block_functions[VERB_COUNT] = {GPSS_BLOCKS(BLOCK_FUNCTION)};

struct step *new_step(struct draft *draft, const struct block *block, enum verb verb)
{
    struct build *build = draft->build;
    struct step *step = arena_make(build->arena, struct step);
    *step = (struct step){.verb = verb,
                          .perform = block_functions[verb],
                          .may_refuse = verb_counts_itself_in(verb),
                          .path = arena_strdup(build->arena, block->path),
                          .plan = draft->plan,
                          .origin = block_origin(block),
                          .owner = block->owner,
                          .stream = NO_INDEX};
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        step->arguments[i] = (struct argument){
            .formula = NO_FORMULA, .name = NO_INDEX, .class = statements[verb].operands[i].class};
    build->program->uses_files |= step->verb == VERB_open;
    return step;
}

static void show_dwelling(struct element *element, const struct block *block, enum verb verb)
{
    bool lines_up = verb == VERB_queue || verb == VERB_link;
    if (lines_up || verb == VERB_advance)
        element->dwelling = lines_up ? DWELLING_IN_LINE : DWELLING_TIMED;
    if (lines_up || verb == VERB_seize || verb == VERB_preempt || verb == VERB_enter)
        element->taken = item_text(block->item, statements[verb].operands[0].name);
}

/* The attributes that are a block's operands A, B and so on; NULL if they are those of its rules.
 */
static const char *places_in_text(const struct item *item, enum verb verb)
{
    if (verb == VERB_generate && item_text(item, "times"))
        return "every times first limit priority";
    if (verb == VERB_advance && item_text(item, "times"))
        return "by times";
    if (verb != VERB_transfer)
        return NULL;
    return item_text(item, "probability") ? "probability else to"
           : item_text(item, "last")      ? "mode to last step"
           : item_text(item, "parameter") ? "mode to parameter"
                                          : "mode to else";
}

/* As in GPSS text: "X+,1", "NU JOE,AWAY", or ",,,1" with commas for those that are left out. */
static const char *operands_as_written(struct arena *arena, const struct item *item, enum verb verb)
{
    const struct operand_rule *rules = statements[verb].operands;
    const char *places = places_in_text(item, verb), *op = item_text(item, "op");
    struct text text = {.arena = arena};
    size_t length = 0;
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        const char *name = places ? next_word(arena, &places) : rules[i].name;
        if (!name || same(name, "op"))
            break;
        const char *value = item_text(item, name);
        if (value) {
            text_add(&text,
                     word_number("test action mode", name) ? in_capitals(arena, value) : value);
            text_add(&text, i || !op ? "" : same(op, "add") ? "+" : "-");
            length = text.length;
        }
        text_add(&text, !word_number("test action", name) ? "," : value ? " " : "");
    }
    return length ? arena_strndup(arena, text.bytes, length) : NULL;
}

static void show_block(struct build *build, struct block *block, const struct plan *plan,
                       struct step *step)
{
    const struct statement *statement = &statements[step->verb];
    struct element *element = build_element(build, block, FIGURE_BOX);
    element->notation = arena_format(build->scratch, "gpss-%s", statement->name);
    element->keyword = in_capitals(build->scratch, statement->name);
    element->note = operands_as_written(build->scratch, block->item, step->verb);
    element->downwards = true;
    element->label = element->label || step->label ? element->label : statement->name;
    show_dwelling(element, block, step->verb);
    element->pulse = element->total.port = block->ports[ENTRIES].id;
    element->current.port = block->ports[CURRENT].id;
    element->subject = arena_format(build->scratch, "%s%u", plan->prefix, (unsigned)step->number);
    build->program->owners.items[block->owner].path =
        arena_format(build->arena, "%s%s (block %u)", plan->prefix,
                     step->label ? step->label : statement->name, (unsigned)step->number);
}

static void declare_statement(struct build *build, struct block *block)
{
    struct draft *draft = draft_of(build, block);
    const char *verb_name = item_text(block->item, "verb");
    enum verb verb = verb_named(verb_name ? verb_name : "");
    if (!draft || verb == VERB_COUNT) {
        build_error(build, block_origin(block),
                    "a statement needs a known 'verb', and the network '(gpss)' before it");
        return;
    }
    struct plan *plan = draft->plan;
    struct step *step = block->data = new_step(draft, block, verb);
    vec_push(build->scratch, &draft->statements, (struct statement_draft){block, step});
    if (!statements[verb].is_block) {
        vec_push(build->arena, &plan->commands, step);
        return;
    }
    step->number = (uint32_t)plan->blocks.count;
    step->label = strchr(block->name, '(') ? NULL : block->name;
    if (step->number > 1)
        vec_last(&plan->blocks)->following = step;
    vec_push(build->arena, &plan->blocks, step);
    show_block(build, block, plan, step);
    if (build->options->is_inspected)
        inspect_step(draft, step);
}

static bool draws_by_itself(const struct step *step)
{
    return step->verb == VERB_generate || step->verb == VERB_advance || step->verb == VERB_transfer;
}

static void replace_argument(struct build *build, struct argument *argument, double value)
{
    argument->given = true;
    argument->native = NULL;
    argument->formula = (struct formula){NO_INDEX, code_constant(&build->program->code, value)};
}

/* The first EQU of a name serves as its parameter. */
static void apply_setting(struct draft *draft, struct block *block, struct step *step)
{
    enum { VALUE = 1 };
    struct build *build = draft->build;
    const char *name = item_text(block->item, "name");
    size_t known = draft->equated.list.count;
    if (!name || names_add(&draft->equated, name) < known)
        return;
    const char *path = arena_format(build->scratch, "%s%s", draft->plan->prefix, name);
    const char *setting = build_named_setting(build, block, path);
    double value;
    if (setting && number_parse(setting, &value))
        replace_argument(build, &step->arguments[VALUE], value);
    else if (setting)
        diag_call_error(build->diag, (struct origin){0},
                        "cannot set '%s' to '%s': it takes a number", path, setting);
}

void compile_step(struct draft *draft, struct block *block, struct step *step)
{
    struct build *build = draft->build;
    size_t remarks = build->program->code.remarks.count;
    if (draws_by_itself(step) && !draft->plan->is_world)
        step->stream = build_stream(build, block->id);
    compile_operands(draft, block, step);
    respell_remarks(draft, remarks);
    if (step->verb == VERB_help)
        build_help(build, block, step);
}

static void finish_network(struct draft *draft);

static void build_statement(struct build *build, struct block *block)
{
    struct step *step = block->data;
    struct draft *draft = draft_of(build, block);
    if (!step)
        return;
    step->entered = block->ports[NEXT].channel;
    step->jumped = block->ports[JUMP].channel;
    step->current = block->ports[CURRENT].channel;
    step->entries = block->ports[ENTRIES].channel;
    compile_step(draft, block, step);
    if (step->verb == VERB_equ)
        apply_setting(draft, block, step);
    build_links(draft, block, step);
    if (step == vec_last(&draft->statements).step)
        finish_network(draft);
}

const struct kind gpss_statement_kind = {
    "gpss-statement",
    NULL,
    {[IN] = {"in", PORT_LINK},
     [NEXT] = {"next", PORT_MESSAGES},
     [JUMP] = {"jump", PORT_MESSAGES},
     [CURRENT] = {"current", PORT_LEVEL},
     [ENTRIES] = {"entries", PORT_MESSAGES}},
    .testifies = true,
    .declare = declare_statement,
    .build = build_statement,
};

/* ---- Names ---------------------------------------------------------------------------------- */

static void declare_label(struct draft *draft, struct step *step)
{
    uint32_t number = step->name = draft_name(draft, step->label);
    struct gpss_name *name = &draft->plan->names.items[number];
    name->kind = NAME_LABEL;
    draft->build->program->code.cells.items[name->cell] = step->number;
}

static void declare_variable(struct draft *draft, struct block *block, struct step *step,
                             const char *text)
{
    struct build *build = draft->build;
    uint32_t number = step->arguments[0].name = draft_name(draft, text);
    struct gpss_name *name = &draft->plan->names.items[number];
    if (name->kind == NAME_LABEL) {
        build_error(build, step->origin,
                    "'%s' is the label of a block, so it cannot be given another value", text);
        return;
    }
    if (name->kind == NAME_AUTOMATIC && step->verb != VERB_integration) {
        name->kind = NAME_VARIABLE;
        name->channel = build_inner_channel(build, draft->block, text, TYPE_NUMBER, 0);
        name->cell = build_channel_cell(build, name->channel);
    }
    if (step->verb != VERB_integrate)
        return;
    name->running = build_inner_channel(build, block, "on", TYPE_BOOLEAN, 0);
    build_continuous(build, name->channel);
}

static void add_mirror(struct draft *draft, enum entity_class class, const char *text,
                       struct mirror mirror)
{
    static const bool is_shown[CLASS_COUNT] = {
        [CLASS_FACILITY] = true, [CLASS_QUEUE] = true,  [CLASS_STORAGE] = true,
        [CLASS_CHAIN] = true,    [CLASS_SWITCH] = true, [CLASS_SAVEVALUE] = true};
    struct build *build = draft->build;
    const char *name = arena_format(build->scratch, "%s.%s", class_name(class), text);
    if (!is_shown[class] || build_is_taken(build, draft->block->scope, name))
        return;
    mirror.class = class;
    mirror.channel = build_inner_channel(build, draft->block, name, TYPE_NUMBER, 0);
    build_expose(build, draft->block, name, mirror.channel);
    vec_push(build->arena, &draft->plan->mirrors, mirror);
}

/* Entities that are given by name or by number are known before any code is compiled. */
static void declare_entities(struct draft *draft, const struct block *block,
                             const struct step *step)
{
    struct build *build = draft->build;
    const struct unit no_locals = {0};
    for (const struct operand_rule *rule = statements[step->verb].operands;
         rule < statements[step->verb].operands + MOST_OPERANDS && rule->name; rule++) {
        struct source source = item_source(block->item, rule->name);
        if (rule->role != ROLE_NAME || rule->class == CLASS_BLOCK || !source.text ||
            word_number(rule->words, source.text))
            continue;
        const struct node *node = parse_expression(build->scratch, source, build->diag);
        if (is_bare_name(&no_locals, node))
            add_mirror(draft, rule->class, node->text,
                       (struct mirror){.name = draft_name(draft, node->text)});
        else if (node->kind == NODE_NUMBER && node->number == floor(node->number) &&
                 node->number < 1e15)
            add_mirror(draft, rule->class, number_exact(node->number).text,
                       (struct mirror){.name = NO_INDEX, .number = node->number});
    }
}

static void prepare_network(struct build *build, struct block *block)
{
    struct draft *draft = block->data;
    draft->plan->changed = build_channel(build, NULL, TYPE_NUMBER, 0);
    build->program->channels.items[draft->plan->changed].messages = true;
    teach_vocabulary(draft);
    vec_each (const struct statement_draft, statement, &draft->statements)
        if (statement->step->label)
            declare_label(draft, statement->step);
    vec_each (const struct statement_draft, statement, &draft->statements) {
        enum verb verb = statement->step->verb;
        const char *variable =
            item_text(statement->block->item, verb == VERB_integration ? "variable" : "name");
        if (variable && (verb == VERB_equ || verb == VERB_integrate || verb == VERB_integration))
            declare_variable(draft, statement->block, statement->step, variable);
        declare_entities(draft, statement->block, statement->step);
    }
    vec_each (const struct gpss_name, name, &draft->plan->names) {
        const char *exposed = arena_format(build->scratch, "value.%s", name->text);
        if (name->kind == NAME_VARIABLE && !build_is_taken(build, block->scope, exposed))
            build_expose(build, block, exposed, name->channel);
    }
}

/* ---- The end of a run ----------------------------------------------------------------------- */

static struct step *last_start(const struct plan *plan)
{
    struct step *last = NULL;
    vec_each (struct step *const, command, &plan->commands)
        last = (*command)->verb == VERB_start ? *command : last;
    return last;
}

/* A count from outside takes the place of the last START's, or of a START that is missing. In
 * GPSS World's dialect an end in time only stood in for that one. */
static void settle_start(struct draft *draft)
{
    struct build *build = draft->build;
    struct plan *plan = draft->plan;
    const char *given = build_option(build, "gpss:start");
    struct step *start = last_start(plan);
    double count = 1;
    if (given && !(number_parse(given, &count) && count >= 1))
        diag_call_error(build->diag, (struct origin){0},
                        "the termination count must be at least 1, not '%s'", given);
    if (!given && (start || !plan->is_world || isfinite(build->program->end)))
        return;
    if (!given)
        diag_warning(build->diag, origin_of_file(plan->origin.file),
                     "there is no START, so START 1 is assumed; pass --start N for another count");
    if (!start && plan->is_world)
        build_lift_end(build);
    if (!start) {
        start = new_step(draft, draft->block, VERB_start);
        vec_push(build->arena, &plan->commands, start);
    }
    replace_argument(build, &start->arguments[0], count);
}

static void check_for_an_end(struct draft *draft)
{
    enum { LIMIT = 3 };
    struct build *build = draft->build;
    const struct block *endless = NULL;
    bool counts_down = false;
    vec_each (const struct statement_draft, statement, &draft->statements) {
        const struct step *step = statement->step;
        const struct argument *first = step->arguments;
        counts_down |= step->verb == VERB_terminate && first->given &&
                       (first->formula.entry != NO_INDEX || first->formula.cell != CELL_ZERO);
        if (step->verb == VERB_generate && !step->arguments[LIMIT].given && !endless)
            endless = statement->block;
        if (step->verb == VERB_generate && !first->given && !step->arguments[LIMIT].given)
            build_error(
                build, step->origin,
                "with neither an interval nor a limit, transactions would come without end");
    }
    const struct step *start = last_start(draft->plan);
    if (start && counts_down)
        build_note_stop(build);
    else if (start && endless && isinf(build->program->end))
        build_lack(build, block_origin(endless),
                   "the run can never end, since no TERMINATE lowers the count; write TERMINATE 1 "
                   "where one should, or pass --until");
    else if (endless)
        build_note_endless(build, endless);
}

static void finish_network(struct draft *draft)
{
    draft->own_names = draft->plan->names.count;
    build_positions(draft);
    settle_start(draft);
    check_for_an_end(draft);
    if (!build_has_failed(draft->build))
        lint_network(draft);
}

/* ---- The network ---------------------------------------------------------------------------- */

static void declare_network(struct build *build, struct block *block)
{
    struct draft *draft = block->data = arena_make(build->scratch, struct draft);
    struct plan *plan = arena_make(build->arena, struct plan);
    const char *clock = build_option(build, "gpss:clock"), *path = block->scope->path;
    *draft = (struct draft){build,
                            block,
                            plan,
                            .names.arena = build->scratch,
                            .equated.arena = build->scratch,
                            .spelt.arena = build->scratch};
    plan->prefix = arena_format(build->arena, "%s%s", path, *path ? "." : "");
    plan->title = arena_strdup(build->arena,
                               build->outline.title ? build->outline.title : build->outline.name);
    plan->origin = block_origin(block);
    plan->is_world = item_says(block->item, "dialect", "world");
    plan->whole_clock = clock ? same(clock, "integer") : item_says(block->item, "clock", "integer");
    plan->files = build->options->files;
    const char *href = item_text(block->item, "href");
    plan->source = arena_strdup(build->arena, href ? href : "");
    plan->slot = build_attachment(build, block->id);
    vec_push(build->arena, &plan->blocks, NULL);
    plan->files_slot = build_attachment(build, "(gpss files)");
    plan->owner = block->owner;
    struct owner *owners = build->program->owners.items, *scope = &owners[block->scope->owner];
    owners[block->owner] = (struct owner){.path = scope->path, .origin = scope->origin};
    if (build->options->is_inspected)
        inspect_network(draft);
}

static void notice_outside(struct run *run, const void *plan, double unused)
{
    (void)unused;
    struct network *network = network_resume(run, plan);
    struct entity *outside = network ? entity_find(network, CLASS_CLOCK, OUTSIDE_ENTITY) : NULL;
    if (!outside || !outside->retry.count)
        return;
    entity_wake(network, outside);
    network_take_turn(network);
}

/* The network's own clock moves only when it has something to do. */
static double present_clock(const struct network *network)
{
    return network->is_moving ? greater(network->clock, run_time(network->run) - network->offset)
                              : network->clock;
}

static void measure_now(struct run *run, const void *self, struct survey *survey)
{
    struct network *network = network_in(run, self);
    if (!network)
        return;
    double clock = network->clock;
    network->clock = present_clock(network);
    network_measure(run, self, survey);
    network->clock = clock;
}

static void reset_now(struct run *run, const void *self, double unused)
{
    (void)unused;
    struct network *network = network_in(run, self);
    if (!network)
        return;
    double clock = network->clock;
    network->clock = present_clock(network);
    obey_reset(network, NULL);
    network->clock = clock;
}

static void build_network(struct build *build, struct block *block)
{
    struct draft *draft = block->data;
    struct plan *plan = draft->plan;
    draft->listener = build_handler(build, block, notice_outside, plan);
    plan->timer = build_cancellable(build, block, network_wake, plan);
    build_at(build, block, MOMENT_START, network_start, plan);
    build_at(build, block, MOMENT_STOP, network_stop, plan);
    build_hook(build, ROOT_ACTIVITY, MOMENT_FINISH,
               build_handler_in(build, block, ROOT_ACTIVITY, network_finish, plan));
    build_hook(build, ROOT_ACTIVITY, MOMENT_FORGET,
               build_handler_in(build, block, ROOT_ACTIVITY, reset_now, plan));
    vec_push(build->arena, &build->program->surveyors,
             (struct surveyor){measure_now, .self = plan});
    vec_push(build->arena, &build->program->keepers, (struct keeper){transaction_steer, plan});
}

const struct kind gpss_kind = {"gpss", " dialect clock href ", .declare = declare_network,
                               .prepare = prepare_network, .build = build_network};
