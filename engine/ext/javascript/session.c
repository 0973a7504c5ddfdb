/* The kind of block for a session, which is the mailroom of its chart. */
#include "ext/javascript/session.h"

static void tell(struct run *run, const struct session *session, const char *method,
                 struct argument argument)
{
    realm_call(run, session->realm, method, TYPE_NOTHING, argument, NO_ARGUMENT);
}

/* ---- The mailroom --------------------------------------------------------------------------- */

static void raise_letter(struct run *run, const void *self, const char *name)
{
    tell(run, self, "raise", (struct argument){.text = name});
}

static const char *open_next(struct run *run, const void *self)
{
    return realm_ask(run, ((const struct session *)self)->realm, "openNext");
}

static void ignore_letter(struct run *run, const void *self)
{
    tell(run, self, "ignore", NO_ARGUMENT);
}

static bool come_to_rest(struct run *run, const void *self)
{
    return start_invocations(run, self);
}

static void close_session(struct run *run, const void *self)
{
    tell(run, self, "close", NO_ARGUMENT);
}

static const struct mailroom mailroom = {raise_letter, open_next, ignore_letter, come_to_rest,
                                         close_session};

static void deliver(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct session *session = self;
    const char *name = realm_ask(run, session->realm, "openExternal");
    if (!name)
        return;
    finalize_for_sender(run, session);
    chart_receive_letter(run, session->chart, name);
}

static void end_session(struct run *run, const void *self, double unused)
{
    (void)unused;
    tell(run, self, "end", NO_ARGUMENT);
}

/* ---- The host ------------------------------------------------------------------------------- */

/* post(), once for each letter that has joined the external queue. */
static duk_ret_t post_letter(duk_context *context)
{
    run_post(heap_of(context)->run, ((const struct session *)native_self(context))->deliverer, 0);
    return 0;
}

/* wake(), for an internal letter that has come while the machine rests. */
static duk_ret_t wake_chart(duk_context *context)
{
    run_set(heap_of(context)->run, ((const struct session *)native_self(context))->chart->raised,
            0);
    return 0;
}

/* isActive(state) */
static duk_ret_t is_active(duk_context *context)
{
    const struct session *session = native_self(context);
    const struct run *run = heap_of(context)->run;
    uint32_t known = names_find(&session->state_names, text_at(context, 0));
    const struct state *state =
        known == NO_INDEX ? NULL : session->chart->states.items[session->states.items[known]];
    duk_push_boolean(context, state && state->sort != SORT_HISTORY &&
                                  run->cell[run->program->channels.items[state->active].cell] != 0);
    return 1;
}

static const struct native session_natives[] = {
    {"post", post_letter},         {"wake", wake_chart},
    {"schedule", schedule_letter}, {"unschedule", unschedule_letter},
    {"isActive", is_active},       {"choose", choose_candidate},
    {"parse", parse_document},     {0}};

/* The object through which the sessions of a heap find each other. */
static void push_exchange(duk_context *context)
{
    duk_push_heap_stash(context);
    if (!duk_get_prop_literal(context, -1, "exchange")) {
        duk_pop(context);
        duk_push_bare_object(context);
        duk_dup_top(context);
        duk_put_prop_literal(context, -3, "exchange");
    }
    duk_remove(context, -2);
}

static void push_charter(duk_context *context, const struct session *session)
{
    duk_push_bare_object(context);
    push_text(context, session->name);
    duk_put_prop_literal(context, -2, "name");
    duk_push_boolean(context, session->is_invoked);
    duk_put_prop_literal(context, -2, "isInvoked");
    duk_push_array(context);
    vec_each (struct invocation *const, each, &session->invocations) {
        duk_push_bare_object(context);
        push_text(context, (*each)->state_name);
        duk_put_prop_literal(context, -2, "state");
        duk_push_boolean(context, (*each)->forwards);
        duk_put_prop_literal(context, -2, "forwards");
        duk_put_prop_index(context, -2, (*each)->number);
    }
    duk_put_prop_literal(context, -2, "invocations");
}

static void open_session(duk_context *context, const void *extension)
{
    const struct session *session = extension;
    const struct workshop *workshop = session->realm->workshop;
    duk_idx_t steward = duk_get_top_index(context), host = steward - 1;
    add_natives(context, host, session_natives, session);
    push_bytecode(context, workshop->session_script);
    duk_push_global_object(context);
    duk_dup(context, host);
    duk_dup(context, steward);
    push_exchange(context);
    push_charter(context, session);
    push_bytecode(context, workshop->document_script);
    duk_call(context, 6);
    duk_pop(context);
}

/* ---- The block ------------------------------------------------------------------------------ */

static void declare_session(struct build *build, struct block *block)
{
    struct session *session = block->data = arena_make(build->arena, struct session);
    struct chart_plan *whole = machine_of(build, block);
    struct realm *realm = session->realm = realm_of(build, block->scope);
    struct workshop *workshop = realm->workshop;
    if (!workshop->session_script.data) {
        workshop->session_script = js_compile_script(workshop->compiler, build->arena, "session");
        workshop->document_script = js_compile_script(workshop->compiler, build->arena, "document");
    }
    if (!whole)
        return;
    if (whole->chart->mailroom || whole->states.count > 1) {
        build_error(build, block_origin(block), "a session must follow its chart at once");
        return;
    }
    session->chart = whole->chart;
    const char *name = item_text(block->item, "label");
    session->name = name ? arena_strdup(build->arena, name) : "";
    session->is_invoked = block->scope->scope && block->scope->scope->kind == &invoked_kind;
    block->owner = block->scope->owner;
    whole->chart->mailroom = &mailroom;
    whole->chart->mail = realm->extension = session;
    realm->extend = open_session;
    /* What is hooked first stops last: here after the exit code of all states. */
    build_at(build, block, MOMENT_STOP, end_session, session);
}

static void add_state_name(struct build *build, struct session *session, const char *name,
                           const struct state *state)
{
    if (names_add(&session->state_names, name) == session->states.count)
        vec_push(build->arena, &session->states, state->number);
}

static void name_states(struct build *build, struct session *session,
                        const struct chart_plan *whole)
{
    session->state_names.arena = build->arena;
    for (size_t i = 1; i < whole->states.count; i++)
        add_state_name(build, session, state_given_name(whole->states.items[i]),
                       whole->states.items[i]->state);
    for (size_t i = 1; i < whole->states.count; i++)
        add_state_name(build, session, whole->states.items[i]->block->name,
                       whole->states.items[i]->state);
}

static void build_session(struct build *build, struct block *block)
{
    struct session *session = block->data;
    if (!session->chart)
        return;
    name_states(build, session, machine_of(build, block));
    session->deliverer = build_handler(build, block, deliver, session);
    build_delays(build, block);
    listen_to_inputs(build, block);
}

static void check_session(struct build *build, struct block *block)
{
    struct session *session = block->data;
    session->has_no_end = build_has_no_end(build);
    if (!block->scope->scope && !build_has_failed(build))
        open_entrances(build, block);
}

const struct kind session_kind = {"session",
                                  "",
                                  .testifies = true,
                                  .declare = declare_session,
                                  .build = build_session,
                                  .check = check_session};
