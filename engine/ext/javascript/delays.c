/* The times of a session's delayed letters. The script knows each letter by a number of its own. */
#include "ext/javascript/session.h"

enum { MOST_TIME_OUTS = 100 * 1000 };

duk_ret_t schedule_letter(duk_context *context)
{
    const struct session *session = native_self(context);
    struct run *run = heap_of(context)->run;
    double delay = duk_require_number(context, 0), letter = duk_require_number(context, 1);
    double ticket = agenda_add(run, &session->delayed);
    *agenda_values(run, &session->delayed, ticket) = letter;
    run_schedule_after(run, delay, PRIORITY_NORMAL, session->timer, ticket);
    duk_push_number(context, ticket);
    return 1;
}

duk_ret_t unschedule_letter(duk_context *context)
{
    const struct session *session = native_self(context);
    struct run *run = heap_of(context)->run;
    double ticket = duk_require_number(context, 0);
    if (agenda_knows(run, &session->delayed, ticket))
        agenda_remove(run, &session->delayed, ticket);
    return 0;
}

/* Whether a machine will ever rest cannot be told from its code, so it is given a while to. */
static void require_an_end(struct run *run, const struct session *session)
{
    if (session->has_no_end && ++run->cell[session->time_outs] > MOST_TIME_OUTS)
        machine_fail(&run->machine, session->delayed.origin,
                     "this machine has kept itself going with %d delayed events, and may do so "
                     "for ever; pass --until",
                     MOST_TIME_OUTS);
}

static void time_out(struct run *run, const void *self, double ticket)
{
    const struct session *session = self;
    double letter = *agenda_values(run, &session->delayed, ticket);
    agenda_remove(run, &session->delayed, ticket);
    require_an_end(run, session);
    realm_call(run, session->realm, "dispatchDelayed", TYPE_NOTHING, number_argument(letter),
               NO_ARGUMENT);
}

static bool is_awaited(const struct run *run, const void *self, double ticket)
{
    return agenda_holds(run, &((const struct session *)self)->delayed, ticket);
}

void build_delays(struct build *build, const struct block *block)
{
    struct session *session = block->data;
    session->time_outs = code_cells(&build->program->code, 1);
    session->timer = build_handler(build, block, time_out, session);
    build->program->handlers.items[session->timer].stands = is_awaited;
    build_agenda(build, block, &session->delayed, 1);
}
