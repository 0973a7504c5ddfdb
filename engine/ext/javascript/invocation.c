/* The kinds of block for invoking. What is invoked is an ordinary block in an activity of its own,
 * which starts once the machine has come to rest, and stops with the state. */
#include "ext/javascript/session.h"

/* An invocation waits from the entry of its state until the machine comes to rest. */
enum phase { SETTLED, WAITING, CHOOSING };

/* The number comes from a script, and may be anything. NULL if there is no such invocation. */
static const struct invocation *invocation_at(const struct session *session, double number)
{
    return number >= 0 && number < (double)session->invocations.count
               ? session->invocations.items[(size_t)number]
               : NULL;
}

duk_ret_t choose_candidate(duk_context *context)
{
    struct run *run = heap_of(context)->run;
    const struct invocation *invocation =
        invocation_at(native_self(context), duk_require_number(context, 0));
    if (!invocation || run->cell[invocation->phase] != CHOOSING)
        return duk_type_error(context, "only an <invoke> can invoke");
    const char *source = duk_is_undefined(context, 1) ? NULL : text_at(context, 1);
    double *chosen = &run->cell[invocation->chosen];
    for (size_t i = invocation->candidates.count; i-- > 0;) {
        const char *own = invocation->candidates.items[i].source;
        if (source ? own && same(own, source) : i == 0)
            *chosen = (double)(i + 1);
    }
    duk_push_boolean(context, *chosen != 0);
    return 1;
}

static uint32_t chosen_activity(const struct run *run, const struct invocation *invocation)
{
    size_t chosen = (size_t)run->cell[invocation->chosen];
    return chosen ? invocation->candidates.items[chosen - 1].activity : NO_INDEX;
}

bool start_invocations(struct run *run, const struct session *session)
{
    bool has_started = false;
    vec_each (struct invocation *const, each, &session->invocations) {
        const struct invocation *invocation = *each;
        if (run->cell[invocation->phase] != WAITING || run->stage != RUN_GOING)
            continue;
        has_started = true;
        run_start_activity(run, invocation->activity);
        run->cell[invocation->phase] = CHOOSING;
        run_value(run, invocation->call);
        run->cell[invocation->phase] = SETTLED;
        if (chosen_activity(run, invocation) != NO_INDEX)
            run_start_activity(run, chosen_activity(run, invocation));
    }
    return has_started;
}

void finalize_for_sender(struct run *run, const struct session *session)
{
    if (!session->invocations.count)
        return;
    const struct invocation *sender =
        invocation_at(session, realm_call(run, session->realm, "findSender", TYPE_NUMBER,
                                          NO_ARGUMENT, NO_ARGUMENT));
    if (sender)
        run_value(run, sender->finalize);
}

static void fall_due(struct run *run, const void *self, double unused)
{
    (void)unused;
    run->cell[((const struct invocation *)self)->phase] = WAITING;
}

static void revoke(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct invocation *invocation = self;
    if (chosen_activity(run, invocation) != NO_INDEX) {
        realm_call(run, invocation->session->realm, "revoke", TYPE_NOTHING,
                   number_argument(invocation->number), NO_ARGUMENT);
        run_stop_activity(run, chosen_activity(run, invocation));
    }
    run_stop_activity(run, invocation->activity);
    run->cell[invocation->phase] = SETTLED;
    run->cell[invocation->chosen] = 0;
}

static void declare_invoke(struct build *build, struct block *block)
{
    const struct state_plan *holder = as_state(block->scope);
    const struct chart *chart = holder ? holder->whole->chart : NULL;
    block->element = block->scope->element;
    if (!chart || !chart->mailroom) {
        build_error(build, block_origin(block),
                    "<invoke> is for the states of a machine with lang=\"javascript\"; elsewhere "
                    "put the block into an <fbm> in the state");
        return;
    }
    struct session *session = (struct session *)chart->mail;
    struct invocation *invocation = block->data = arena_make(build->arena, struct invocation);
    *invocation =
        (struct invocation){.session = session,
                            .number = (uint32_t)session->invocations.count,
                            .state_name = arena_strdup(build->arena, state_given_name(holder)),
                            .forwards = item_says(block->item, "autoforward", "true"),
                            .activity = block->inner_activity,
                            .phase = code_cells(&build->program->code, 1),
                            .chosen = code_cells(&build->program->code, 1)};
    vec_push(build->arena, &session->invocations, invocation);
    /* What is hooked first stops last: here after the state's exit code. */
    build_at(build, block, MOMENT_STOP, revoke, invocation);
    build_at(build, block, MOMENT_START, fall_due, invocation);
}

/* Its attributes, as the members of an object for _x.invoke(). */
static struct source terms_of(struct arena *arena, const struct block *block)
{
    static const struct {
        const char *attribute, *before, *after;
    } terms[] = {{"name", "id: (", ")"},
                 {"idlocation", "keep: function () { (", ") = arguments[0]; }"},
                 {"type", "type: (", ")"},
                 {"select", "source: (", ")"},
                 {"data", "data: (", ")"}};
    struct text text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (item_text(block->item, terms[i].attribute))
            text_add_format(&text, "%s%s\n%s, ", terms[i].before,
                            item_text(block->item, terms[i].attribute), terms[i].after);
    return (struct source){text_string(&text), block_origin(block)};
}

static void build_invoke(struct build *build, struct block *block)
{
    struct invocation *invocation = block->data;
    if (!invocation)
        return;
    struct unit *unit = build_unit(build, block, block->scope, "invoke", NULL);
    emit_piece(unit, arena_format(unit->arena, "_x.invoke(%u, {", (unsigned)invocation->number),
               terms_of(unit->arena, block), "});", TYPE_NOTHING);
    invocation->call = build_formula(unit, operand_nothing());
    invocation->finalize = build_action(build, block, block->scope, "finalize");
}

const struct kind invoke_kind = {"invoke",
                                 " name idlocation type select data autoforward finalize ",
                                 .is_scope = true,
                                 .is_activity = true,
                                 .testifies = true,
                                 .declare = declare_invoke,
                                 .build = build_invoke};

static void declare_invoked(struct build *build, struct block *block)
{
    struct invocation *invocation = block->scope->kind == &invoke_kind ? block->scope->data : NULL;
    block->element = block->scope->element;
    if (invocation)
        vec_push(build->arena, &invocation->candidates,
                 (struct candidate){arena_strdup(build->arena, item_text(block->item, "source")),
                                    block->inner_activity});
    else if (!build_has_failed(build))
        build_error(build, block_origin(block), "this must stand in an invoke");
}

const struct kind invoked_kind = {"invoked",         " source ",
                                  .is_scope = true,  .is_activity = true,
                                  .testifies = true, .declare = declare_invoked};
