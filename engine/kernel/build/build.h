/* Building a program from a graph: the interface between the kernel and the kinds of block.
 *
 * The steps, in order:
 *  0. arrays of blocks are replaced by their copies;
 *  1. each block is made, with its ports, and its kind declares what it defines;
 *  2. connectors are joined, and decide what each port carries;
 *  3. definitions are compiled, each after those that it uses;
 *  4. each block's kind builds its behaviour;
 *  5. signals are scheduled into regions, and messages routed.
 * An error is reported and building goes on, so that many are found at once. Where code has used
 * a port's type before its sender made it known, all this is done again. */
#ifndef RUBE_KERNEL_BUILD_H
#define RUBE_KERNEL_BUILD_H

#include "expr/compile.h"
#include "kernel/graph.h"
#include "kernel/host.h"
#include "kernel/outline.h"
#include "kernel/program.h"

struct build;
struct block;

/* ---- Kinds of block ------------------------------------------------------------------------- */

enum port_role {
    PORT_INPUT,      /* takes one signal, or messages from any number of sources */
    PORT_INPUTS,     /* takes any number of signals as well */
    PORT_LINK,       /* an input that carries nothing: the block asks what it is joined to */
    PORT_SIGNAL,     /* an output that is computed from other values by the kind's `signal` */
    PORT_LEVEL,      /* an output signal that the block sets, through its channel */
    PORT_MESSAGES,   /* an output on which the block sends */
    PORT_LIKE_INPUT, /* a level if the block's first port takes a signal, and else messages */
    PORT_RELAY,      /* an output of a scope: it passes on what is connected or sent to it */
};

struct port_rule {
    const char *name;
    enum port_role role;
};

enum { MOST_FIXED_PORTS = 5 };

struct port;

/* A function that a kind adds to the language, for all code. */
struct intrinsic {
    const char *name;
    intrinsic_function *compile;
    const void *data;
};

struct kind {
    const char *name;
    const char *attributes; /* that it may have, each with a space before and after; NULL if it
                               checks them itself */
    struct port_rule ports[MOST_FIXED_PORTS];
    bool is_scope;      /* it holds other blocks */
    bool is_activity;   /* they run only while it is active, and their paths leave it out */
    bool chooses_ports; /* it has whatever inputs and outputs the graph lists */
    bool testifies;     /* it tells a witness what it does, so its outputs need not */
    const struct intrinsic *intrinsics; /* or NULL; the last has no name */
    void (*declare)(struct build *build, struct block *block);
    /* Once all is declared and connected, and before any code is compiled. */
    void (*prepare)(struct build *build, struct block *block);
    /* Compiles the value of a PORT_SIGNAL. It may be called more than once. */
    struct operand (*signal)(struct build *build, struct port *port, struct unit *unit);
    void (*build)(struct build *build, struct block *block);
    /* Once every block is built. It may only report. */
    void (*check)(struct build *build, struct block *block);
};

/* A language for code, beside our own. */
struct language {
    const char *name;
    /* Statements if the type is TYPE_NOTHING, and else an expression that is made to give it. */
    struct operand (*compile)(struct unit *unit, struct source source, enum type type);
};

/* ---- Blocks and ports ----------------------------------------------------------------------- */

typedef VEC(struct port *) port_vec;

/* Names that a formalism adds to a scope, beneath those that the model declares. */
struct vocabulary {
    bool (*find)(void *context, struct unit *unit, const struct node *name, bool callable,
                 struct symbol *symbol);
    void (*suggest)(void *context, bool callable, struct suggestion *suggestion);
    void *context;
    /* Adds the owners that a name in a question stands for, making them if need be. May be NULL. */
    void (*find_owners)(void *context, struct arena *arena, const char *name, index_vec *owners);
};

struct block {
    const struct kind *kind;
    const struct item *item;
    const char *id, *name; /* the whole id, and its last part */
    const char *path;      /* as statistics and messages call it */
    const char *settable;  /* see build_named_setting; or NULL */
    struct block *scope;   /* that holds it; NULL for the model itself */
    struct block *outer;   /* where its attributes look for names, and a scope for those it lacks */
    uint32_t activity;     /* that its handlers belong to */
    uint32_t inner_activity; /* the same for the blocks within it */
    uint32_t owner, element; /* in the program and the outline; the latter may be NO_INDEX */
    struct port *ports;
    size_t port_count;
    struct firing *firing;               /* how it consumes messages; NULL if it takes none */
    const struct vocabulary *vocabulary; /* of a scope, or NULL */
    void *data;                          /* for its kind */
};

enum cargo { CARGO_NONE, CARGO_SIGNAL, CARGO_MESSAGES };

struct port {
    struct block *block;
    const struct item *item;
    const char *id, *name;
    enum port_role role;
    enum cargo cargo;
    port_vec sources, sinks; /* at the other ends of its connectors */
    uint32_t channel;        /* of a level, or of the last message; else NO_INDEX */
    uint32_t outlet;         /* if messages can be sent on it; else NO_INDEX */

    enum type type; /* a kind may fix it when it declares; else see build_port_type */
    bool is_direct; /* between two such ports the kinds hand things over, and no message goes */

    /* The rest is the kernel's. */
    struct port *head; /* where its signal, or the first of its streams of messages, comes from */
    struct definition *definition;
    index_vec subscribers;
    uint32_t number;
    bool type_used, type_settled;
};

/* NULL if the block has no such port. */
struct port *block_port(const struct block *block, const char *name);

size_t block_message_inputs(const struct block *block);

static inline bool port_is_input(const struct port *port)
{
    return port->role <= PORT_LINK;
}

static inline struct origin block_origin(const struct block *block)
{
    return block->item->origin;
}

/* ---- The build ------------------------------------------------------------------------------ */

/* A parameter's value from outside the model. */
struct setting {
    const char *path, *value;
};

struct build_options {
    const struct kind *const *kinds;           /* ends with NULL */
    const struct language *const *languages;   /* likewise, or NULL */
    const rube_integrator *const *integrators; /* likewise */
    const rube_integrator *integrator;         /* in place of the model's, or NULL */
    const char *solver;                        /* the same by name */
    double rtol, atol;                         /* NaN to keep the model's */
    const struct setting *settings;
    size_t setting_count;
    const char *const *watched;
    size_t watched_count;
    const struct callback *callbacks;
    size_t callback_count;
    struct file_access files; /* its strings are in the program's arena */
    double until, warmup;     /* NaN to keep the model's */
    bool is_open; /* it will not be run, so what could still be given from outside may be missing */
    const char *const *steered; /* the parameters and variables that inputs will set */
    size_t steered_count;
    bool steers_all;   /* the same for every parameter that allows it */
    bool is_inspected; /* its runs can have a witness */
    bool notes_formulas;
    bool allows_native; /* code that the model brings along may be loaded */
};

/* A watched value, or one that is shown when none is. */
struct column {
    const char *name, *id;
};

typedef VEC(struct column) column_vec;

/* The code of a formula, and where it comes from. */
struct formula_note {
    uint32_t entry;
    const struct block *block;
    const char *purpose; /* which is often an attribute of the block */
};

/* Makes an entrance for a name from outside that is no input, parameter or variable. */
struct porter {
    struct entrance (*admit)(struct build *build, void *self, const char *name);
    void *self;
};

struct build {
    struct program *program;
    struct arena *arena;   /* the program's */
    struct arena *scratch; /* for what goes with the build */
    rube_diagnostics *diag;
    const struct graph *graph;
    const struct build_options *options;
    struct block *blocks; /* the first is the model itself */
    size_t block_count;
    struct outline outline;
    column_vec watched, variables;
    VEC(struct formula_note) formula_notes; /* if the options ask for them */
    bool steers_infinity;                   /* a parameter that is steered starts out infinite */
    struct porter porter;                   /* zeroed if such names are refused */
    struct builder *builder;
};

/* Takes a graph through steps 1 to 4. The program is made in `arena` and the build in `scratch`,
 * which like the graph must last until build_link. NULL if there were errors. */
struct build *build_program(struct arena *arena, struct arena *scratch, const struct graph *graph,
                            const struct build_options *options, rube_diagnostics *diag);
/* Takes step 5, after any further code has been compiled. NULL if there were errors. */
const struct program *build_link(struct build *build);

void build_error(struct build *build, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Reports that something is missing which could be given from outside. */
void build_lack(struct build *build, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool build_has_failed(const struct build *build);

/* ---- Names (step 1) ------------------------------------------------------------------------- */

struct definition;
typedef void define_function(struct build *build, struct definition *definition);

/* A name whose meaning takes compiling. Its function sets the symbol. If that uses a definition
 * that has not been made, its work and its errors are thrown away, and it is called again later:
 * so it changes nothing else unless build_is_ready. */
struct definition {
    define_function *define;
    struct block *block;
    const char *id;
    struct port *port;
    struct symbol symbol;
    enum { UNDEFINED, DEFINING, DEFINED } state;
    bool is_continuous;      /* a variable that has a rate */
    bool is_signal;          /* it follows from other values, as a port's does */
    struct definition *user; /* that waits for it */
};

/* Makes a block's id a name for code. */
struct definition *build_define(struct build *build, struct block *block, define_function *define);
bool build_is_ready(const struct build *build);
/* Lets code read a constant as `block.name`. */
void build_constant_member(struct build *build, struct block *block, const char *name,
                           struct operand value);
/* Gives a port a second name, in `scope`. */
void build_alias(struct build *build, struct block *scope, const char *name, struct port *port);

/* Makes a channel a value that code can read and users can watch, by a name beside the block. */
void build_expose(struct build *build, struct block *block, const char *name, uint32_t channel);
bool build_is_taken(struct build *build, const struct block *scope, const char *name);

/* What a name stands for. A block with an output named `out` stands for that port too. */
struct named {
    struct block *block;
    struct port *port;
    struct definition *definition;
};

/* The value of that name, seen from a scope: a port, a definition, or all NULL. */
struct named build_find(struct build *build, const struct block *scope, const char *name);
/* The same from outside the model, where the states in a path may be left out. */
struct named build_find_by_path(struct build *build, const char *path);
struct symbol build_symbol(struct build *build, struct named named);
/* The block of that name directly within a scope, or NULL. */
struct block *build_block_in(struct build *build, const struct block *scope, const char *name);
/* The end of a message about a name that was not found. */
const char *build_suggest(struct build *build, const struct block *scope, const char *name);
/* The value that the options give a parameter, or NULL. */
const char *build_setting(struct build *build, const struct block *block);

/* The same for a block that is no parameter, but gives a name a number that can be set. Unless a
 * parameter has taken the setting, its case does not matter. Sets the block's `settable`. */
const char *build_named_setting(struct build *build, struct block *block, const char *name);
/* The same for a setting that is addressed to a kind of block, such as "gpss:start". */
const char *build_option(struct build *build, const char *name);
/* Lets the run go on past the end that the model gives it, though not past that of the options. */
void build_lift_end(struct build *build);

/* ---- Code (steps 3 and 4) ------------------------------------------------------------------- */

/* Begins code that sees the names of `scope`. Its random streams are derived from `block` and
 * `purpose`. For `pure_as`, see struct unit. */
struct unit *build_unit(struct build *build, const struct block *block, const struct block *scope,
                        const char *purpose, const char *pure_as);
/* Makes what follows in a unit draw as if the unit had been begun for this block and purpose. */
void build_speak_for(struct unit *unit, const struct block *block, const char *purpose);
struct build *build_of(struct unit *unit);
/* The block that a unit was begun for, and the scope whose names it sees. */
const struct block *block_of(struct unit *unit);
const struct block *scope_of(struct unit *unit);
/* As unit_finish, for code that runs will call. */
struct compiled build_finish(struct unit *unit, struct operand result);
/* Ends a unit, whose value is `result`. */
struct formula build_formula(struct unit *unit, struct operand result);
/* Ends a unit that must not depend on the run, and returns a constant or a faulty operand. */
struct operand build_evaluate(struct unit *unit, struct operand result, struct origin origin);
void build_discard(struct unit *unit);
/* Whether all that a unit has computed so far is known before the run. */
bool build_is_fixed(const struct unit *unit);

/* Begin and end a unit that is scheduled as a signal, within a definition. */
struct unit *build_signal_unit(struct build *build, const struct block *block,
                               const struct block *scope);
struct symbol build_signal(struct unit *unit, struct operand value, struct origin origin);

/* Compiles an attribute as a single value of a type, or of any if that is TYPE_UNKNOWN. `fallback`
 * is the text to use if the attribute is missing; if that is NULL too it is an error. */
struct operand build_attribute(struct unit *unit, const struct item *item, const char *name,
                               enum type type, const char *fallback);
/* The same in a unit of its own, as a constant. */
struct operand build_constant(struct build *build, const struct block *block, const char *name,
                              enum type type, const char *fallback);

enum range { RANGE_FINITE, RANGE_NOT_NEGATIVE, RANGE_POSITIVE, RANGE_COUNT };

/* A constant number within a range; `fallback` if it is missing or faulty. */
double build_number(struct build *build, const struct block *block, const char *name,
                    enum range range, double fallback);
/* A list of constants as an array. */
struct operand build_list(struct build *build, const struct block *block, const char *name);
/* All the statements that an item has under a name. NO_FORMULA if there are none. */
struct formula build_action(struct build *build, const struct block *block,
                            const struct block *scope, const char *name);

/* A block's attribute as a formula, which is evaluated anew each time and may draw. */
struct formula build_varying(struct build *build, const struct block *block,
                             const struct block *scope, const char *name, enum type type);
/* The same for a span of time, which is refused now if it is known to be negative. */
struct formula build_delay_formula(struct build *build, const struct block *block,
                                   const struct block *scope, const char *name);

/* The time at which runs start. */
double build_start_time(struct build *build);
/* Warns, saying what follows from it, if the model has no ticks. */
void build_require_ticks(struct build *build, struct origin origin, const char *consequence);
/* Notes that something may stop the run. */
void build_note_stop(struct build *build);
/* The place among a run's attachments that all who ask by this name share. */
uint32_t build_attachment(struct build *build, const char *name);
/* An object in the program's arena, at first zeroed, that all who ask by this name share. */
void *build_common(struct build *build, const char *name, size_t size);
/* A random stream of its own for whatever has this name. */
uint32_t build_stream(struct build *build, const char *site);
/* The same for the next draw from a distribution in a unit. */
uint32_t build_unit_stream(struct unit *unit, const char *distribution);
/* If the value that was compiled last is just such a draw, takes that out of the code, for the
 * caller to make. */
bool build_take_exponential(struct unit *unit, struct operand value, struct exponential *draw);
/* Notes that a block never runs out of events, so that the model must have an end. */
void build_note_endless(struct build *build, const struct block *block);
/* For checks: whether the run can end only by having nothing left to do. */
bool build_has_no_end(const struct build *build);

/* ---- Ports (steps 3 and 4) ------------------------------------------------------------------ */

/* The value of a port: its signal or its last message. */
struct operand build_read(struct unit *unit, struct port *port);
/* The same, if it is a single value of this type. */
struct operand build_read_as(struct unit *unit, struct port *port, enum type type);
/* The same as a formula of its own. */
struct formula build_port_formula(struct build *build, struct port *port, struct operand *nature);
enum type build_port_type(struct port *port);
/* Says that a PORT_LIKE_INPUT is to be a PORT_SIGNAL, since its input has turned out smooth. */
void build_note_smooth(struct build *build, struct port *port);
/* Says what type of value is sent or set on an output. */
void build_carry(struct build *build, struct port *port, enum type type, struct origin origin);

/* ---- Behaviour (step 4) --------------------------------------------------------------------- */

uint32_t build_channel(struct build *build, const char *name, enum type type, uint32_t length);
/* A channel for some of a block's own state. */
uint32_t build_inner_channel(struct build *build, const struct block *block, const char *name,
                             enum type type, uint32_t length);
/* What code that reads a channel is compiled against. */
struct symbol build_channel_symbol(const struct build *build, uint32_t number);
/* Gives a channel its value at each start of an activity. */
void build_initial_value(struct build *build, const struct block *block, uint32_t channel,
                         double value);
void build_initial_item(struct build *build, const struct block *block, uint32_t channel,
                        uint32_t item, double value);
/* Keeps the area and extremes of a channel. */
void build_tally(struct build *build, uint32_t number);

static inline uint32_t build_channel_cell(const struct build *build, uint32_t channel)
{
    return build->program->channels.items[channel].cell;
}

/* A handler in the block's activity. `self` must be in the program's arena. */
uint32_t build_handler(struct build *build, const struct block *block, handler_function *call,
                       const void *self);
/* The same in some other activity. */
uint32_t build_handler_in(struct build *build, const struct block *block, uint32_t activity,
                          handler_function *call, const void *self);
/* One whose pending events run_cancel can cancel, while it is active. */
uint32_t build_cancellable(struct build *build, const struct block *block, handler_function *call,
                           const void *self);
/* A handler that runs some code. */
uint32_t build_code_handler(struct build *build, const struct block *block, uint32_t activity,
                            struct formula code);
void build_hook(struct build *build, uint32_t activity, enum moment moment, uint32_t handler);
/* Makes a handler in the block's activity, and hooks it. */
void build_at(struct build *build, const struct block *block, enum moment moment,
              handler_function *call, const void *self);

/* Calls a handler after any other that has changed something that the unit has read so far. */
void build_listen(struct unit *unit, uint32_t handler);
/* Ends a unit, and calls the guard's listener whenever its value may have jumped: after a change as
 * above, or at a crossing while the activity runs. The guard's other members are filled in. */
struct formula build_await(struct unit *unit, struct operand value, uint32_t activity,
                           struct guard guard);
/* Ends a unit, and calls a handler with its value whenever that has changed. Returns the formula.
 */
struct formula build_on_change(struct unit *unit, struct operand value, uint32_t handler);
/* Calls a handler with each message on a port, or with each change of a signal or variable, and
 * returns its formula. One that flows between events is reported at `origin`. */
struct formula build_on(struct build *build, const struct block *block, struct named named,
                        uint32_t handler, struct origin origin);
/* Calls a handler each time the block fires, and makes it follow its `mode`. Without this a block
 * takes each message as it arrives. `handler` may be NO_INDEX. */
void build_on_firing(struct build *build, struct block *block, uint32_t handler);
/* The cell that counts a block's firings, which becomes a statistic. */
uint32_t build_firings(struct build *build, struct block *block);

/* Adds the statistic KIND.PATH.MEASURE. */
void build_statistic(struct build *build, const char *kind, const char *path, const char *measure,
                     measure_function *function, uint32_t subject);
/* Adds final, mean, min and max for a channel. */
void build_channel_statistics(struct build *build, const char *kind, const char *path,
                              uint32_t channel);
/* The same for a port, once however often it is asked for. */
void build_port_statistics(struct build *build, struct port *port);

/* ---- Rates (step 4) ------------------------------------------------------------------------- */

/* Lets a channel have rates. This must come before any code that reads it is compiled. */
void build_continuous(struct build *build, uint32_t channel);
/* Begin and end a block's part of the one unit that computes all rates. */
struct unit *build_begin_rates(struct build *build, const struct block *block);
void build_end_rates(struct unit *unit);
/* Says which items the part gives a rate, and returns the cell for the rate of item 0. */
uint32_t build_claim_rates(struct unit *unit, uint32_t channel, uint32_t first, uint32_t last);
/* Notes that some code depends on the rates. */
void build_note_rates_read(struct unit *unit);

/* ---- Steering and inspection ---------------------------------------------------------------- */

/* What a parameter with this value is compiled as: a channel if it is steered, else a constant. */
struct symbol build_parameter(struct build *build, const struct block *block, struct operand value);
/* Whether a unit would be fixed but for parameters that are steered. */
bool build_is_steered(struct unit *unit);
/* Makes those constants, in a further attempt at the build. */
void build_pin(struct unit *unit);
/* Why a value cannot be set during the run; NULL if it can. */
const char *build_why_fixed(const struct build *build, const struct definition *definition);
/* Takes "[3]" off the end of a name, and returns that index; NO_INDEX if there is none. */
uint32_t name_cut_index(char *name);
/* The entrance for an input, or for setting a parameter, a variable, an item of one, or an
 * attribute of a token (token[17].ROW). If there can be none it returns NO_INDEX, and sets the
 * complaint to the reason, or to NULL for an unknown name.
 */
uint32_t build_entrance(struct build *build, const char *name, const char **complaint);
/* Makes that entrance, or keeps the reason among the program's refusals for whoever uses the name.
 */
void build_admit(struct build *build, const char *name);

/* Lets explanations ask a block about itself. `self` must be in the program's arena. */
void build_inspector(struct build *build, const struct block *block,
                     const struct inspector *inspector, const void *self);
/* Between these two, more code and handlers can be added to an inspected program that is linked, if
 * its scratch has been kept and no run of it is in a handler that will go on. They cannot be
 * signals or listen. The second returns false if there were errors. */
void build_reopen(struct build *build, rube_diagnostics *diag);
bool build_relink(struct build *build);

/* ---- The outline ---------------------------------------------------------------------------- */

/* Shows a block in the outline. The pointer is valid until the next call. */
struct element *build_element(struct build *build, struct block *block, enum figure figure);
/* Adds a plot of each watched value or, if there is none, of the first few continuous variables. */
void build_plot_values(struct build *build);
/* Shows it as an arrow between the blocks of two ports, if both are shown. */
void build_arrow(struct build *build, struct block *block, const struct port *from,
                 const struct port *to);
/* Shows that a block listens to a port by name, as an arrow between the two blocks of one diagram
 * that hold them. Nothing is shown if they are one. */
void build_show_listening(struct build *build, const struct block *listener,
                          const struct port *port);

#endif
