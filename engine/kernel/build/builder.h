/* What the files of this folder share, and kinds of block do not see. */
#ifndef RUBE_KERNEL_BUILDER_H
#define RUBE_KERNEL_BUILDER_H

#include "base/text.h"
#include "kernel/build/build.h"

/* An entry in the one table of ids. */
struct member {
    struct named named;
    struct origin origin;
};

/* A compiled signal. Each comes after those that it reads. */
struct signal {
    uint32_t entry, length; /* of its code, without the final return */
    bool smooth;
    bool is_steered;             /* as build_is_steered */
    index_vec channels, signals; /* that it reads */
};

/* A handler that waits for a channel or a signal to change. */
struct interest {
    uint32_t subject, handler;
};

struct wire {
    const struct item *item;
    struct port *from, *to;
};

/* The items of a channel to which a block gives a rate. */
struct claim {
    uint32_t channel, first, last;
    const struct block *block;
};

/* How much a unit had read at some point. */
struct effects_mark {
    size_t channels, signals;
};

/* What an earlier attempt has learnt about a port. */
struct hint {
    enum type type;
    bool is_smooth;
};

typedef VEC(struct interest) interest_vec;
typedef VEC(struct definition *) definition_vec;

struct builder {
    struct names listenings; /* the paths of the arrows that show them */
    struct names ids;
    VEC(struct member) members; /* beside the ids */
    struct text key;            /* for putting ids together */
    port_vec ports;
    VEC(struct wire) wires;
    struct hint *hints;   /* beside the ports */
    struct names *pinned; /* the parameters that cannot be steered; NULL if none can */
    bool must_repeat;
    size_t errors_before;

    definition_vec definitions;
    definition_vec wanted; /* a stack of those that are being made */
    struct definition *in_hand;
    definition_vec missing; /* what that has wanted in vain */
    struct definition *start_time;
    bool *settings_used;
    struct names attachments;
    struct names common_names;
    VEC(void *) commons;   /* beside those */
    struct names measured; /* the ports that have statistics */

    VEC(struct signal) signals;
    const uint32_t *regions; /* of each signal, once they are scheduled */
    size_t settled_code;     /* how many instructions know of those */
    interest_vec channel_interests, signal_interests;
    struct unit *rates;
    uint32_t rates_skip;            /* the jump over the part in hand */
    struct effects_mark rates_mark; /* where that began */
    VEC(struct claim) claims;
    const struct block *endless;
    bool can_stop;
};

/* A unit together with its place in the model. */
struct placed_unit {
    struct unit unit;
    struct build *build;
    const struct block *block, *scope;
    const char *purpose;
    struct names draws;        /* the distributions that it has drawn from */
    index_vec draw_counts;     /* and how often */
    struct formula_note begun; /* what it was begun for, before it spoke for others */
};

static inline struct placed_unit *placed(struct unit *unit)
{
    return (struct placed_unit *)unit;
}

/* build.c */
double simulation_number(struct build *build, const char *name, enum range range, double fallback);
/* Takes a graph without connectors so far that single definitions can be made. NULL on errors. */
struct build *build_trial(struct arena *arena, const struct graph *graph,
                          const struct build_options *options, rube_diagnostics *diag);

/* copies.c */
/* The graph with each array replaced by its copies. NULL if there were errors. */
const struct graph *unroll_arrays(struct arena *arena, const struct graph *graph,
                                  const struct build_options *options, rube_diagnostics *diag);

/* names.c */
extern const struct environment model_environment;

/* tokens.c */
extern const struct intrinsic token_intrinsics[];
struct operand access_attribute(struct unit *unit, struct origin origin, struct operand token,
                                const char *name, const struct operand *value);
/* Enters an id, and returns the program's copy. NULL if it is taken, which is reported. */
const char *names_declare(struct build *build, const char *id, struct member member);
struct member *names_member(struct build *build, const char *id);
/* Reports a name that code could not use. */
void names_check_usable(struct build *build, const char *name, struct origin origin);
/* An id within a scope, valid until the next call. */
const char *names_join(struct build *build, const char *scope_id, const char *name);

/* blocks.c: step 1 */
void make_blocks(struct build *build);

/* wiring.c: step 2 */
void join_connectors(struct build *build);
void show_connectors(struct build *build);

/* ports.c */
void prepare_ports(struct build *build);
void check_port_types(struct build *build);
struct symbol port_symbol(struct build *build, struct port *port);

/* definitions.c: step 3 */
struct definition *add_definition(struct build *build, struct block *block,
                                  define_function *define);
/* Its symbol, or a faulty one if it is not yet made. */
struct symbol use_definition(struct build *build, struct definition *definition);
/* Makes one, and those that it uses. */
void make_definition(struct build *build, struct definition *definition);
void make_definitions(struct build *build);

/* regions.c and routes.c: step 5 */
void define_signal(struct build *build, struct definition *definition);
void schedule_signals(struct build *build);
void complete_settles(struct build *build);
void route_messages(struct build *build);

/* dynamics.c */
void begin_dynamics(struct build *build);
void finish_dynamics(struct build *build);
/* Finds out what the linked code of the rates can do. */
void survey_rates(struct build *build);

/* intrinsics.c */
bool intrinsic_find(const struct build *build, const char *name, struct symbol *symbol);
void intrinsic_suggest(const struct build *build, struct suggestion *suggestion);

/* token_levers.c and inspection.c */
/* The handler that sets what a name such as token[17].ROW stands for; else as build_entrance. */
uint32_t token_lever(struct build *build, const char *name, const char **complaint);
void prepare_inspection(struct build *build);
/* Each keeps what a unit has read since a mark: the second for the rates that its block claims. */
void note_reads(struct unit *unit, struct reads *reads, struct effects_mark since);
void note_drives(struct unit *unit, struct effects_mark since);

/* watch.c */
void add_watches(struct build *build);

#endif
