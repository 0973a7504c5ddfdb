/* Letters that come to a session from the inputs of its block, or from outside the model. */
#include "ext/javascript/session.h"

#include "kernel/witness/witness.h"

/* What makes letters of one name: an input of the machine's block, or a row of a file of inputs. */
struct slot {
    const struct session *session;
    const char *name;
    enum type type;
};

static void word_arrival(struct account *account, const void *about)
{
    account_say(account, "The event %s came", ((const struct slot *)about)->name);
    account_rule(account, "from outside");
}

static void post(struct run *run, const struct slot *slot, const char *method, double value)
{
    run->cell[slot->session->time_outs] = 0;
    realm_call(run, slot->session->realm, method, TYPE_NOTHING,
               (struct argument){.text = slot->name},
               (struct argument){slot->type, .value = value});
}

static void post_value(struct run *run, const void *self, double value)
{
    post(run, self, "postValue", value);
}

static void post_text(struct run *run, const void *self, double text)
{
    const struct slot *slot = self;
    if (run->witness)
        run_testify(run, (struct fact){OUTCOME_DONE, slot->session->chart->owner,
                                       .words = word_arrival, .about = slot});
    post(run, slot, "postText", text);
}

static struct slot *add_slot(struct build *build, const struct block *block, const char *name,
                             enum type type)
{
    struct slot *slot = arena_make(build->arena, struct slot);
    *slot = (struct slot){block->data, arena_strdup(build->arena, name), .type = type};
    return slot;
}

/* ---- Inputs of the block -------------------------------------------------------------------- */

static void listen_to_input(struct build *build, const struct block *block, struct port *port)
{
    struct named named = {.port = port};
    struct operand nature = build_symbol(build, named).operand;
    if (nature.smooth || nature.length || nature.type == TYPE_UNKNOWN)
        return;
    struct slot *slot =
        add_slot(build, block, word_or(item_text(port->item, "label"), port->name), nature.type);
    build_on(build, block, named, build_handler(build, block, post_value, slot),
             port->item->origin);
}

void listen_to_inputs(struct build *build, const struct block *block)
{
    const struct block *scope = block->scope;
    for (struct port *port = scope->ports; port < scope->ports + scope->port_count; port++)
        if (port_is_input(port))
            listen_to_input(build, block, port);
}

/* ---- Entrances of the model ----------------------------------------------------------------- */

static struct entrance entrance_for(struct build *build, const struct block *block,
                                    const char *name)
{
    struct slot *slot = add_slot(build, block, name, TYPE_STRING);
    return (struct entrance){slot->name, TYPE_STRING, build_handler(build, block, post_text, slot),
                             .is_setting = false};
}

static string_vec descriptors_of(struct arena *arena, const struct chart *chart)
{
    struct names descriptors = {.arena = arena};
    vec_each (const struct state *const, state, &chart->states)
        vec_each (const struct reaction, reaction, &(*state)->reactions)
            if (reaction->descriptor)
                names_add(&descriptors, reaction->descriptor);
    return descriptors.list;
}

static struct entrance admit_letters(struct build *build, void *self, const char *name)
{
    const struct block *block = self;
    const struct session *session = block->data;
    bool is_awaited = session->invocations.count;
    vec_each (const char *const, descriptor, &session->descriptors)
        is_awaited |= descriptor_matches(*descriptor, name);
    if (!is_awaited)
        diag_warning(build->diag, block_origin(block), "no transition waits for the input '%s'",
                     name);
    return entrance_for(build, block, name);
}

/* Errors and completions come from the machine itself, and what can be set keeps its name. */
static bool is_invited(struct build *build, const char *name)
{
    struct named named = build_find_by_path(build, name);
    return *name && !descriptor_matches("error", name) && !descriptor_matches("done", name) &&
           !(named.port && port_is_input(named.port)) &&
           !(named.definition && !build_why_fixed(build, named.definition));
}

void open_entrances(struct build *build, struct block *block)
{
    struct session *session = block->data;
    session->descriptors = descriptors_of(build->arena, session->chart);
    vec_each (const char *const, name, &session->descriptors)
        if (is_invited(build, *name))
            vec_push(build->arena, &build->program->entrances, entrance_for(build, block, *name));
    build->porter = (struct porter){admit_letters, block};
}
