/* Translating the equations in the outline of an XMILE file (see xslt/import/xmile-outline.xsl).
 *
 * Each element of each variable becomes a quantity, with an expression of MXL. So does each piece
 * of state that a function such as SMTH1 keeps; those have no label. */
#ifndef RUBE_FRONT_EXCHANGE_XMILE_READER_H
#define RUBE_FRONT_EXCHANGE_XMILE_READER_H

#include "base/text.h"
#include "front/exchange/host.h"
#include "front/exchange/xmile/equation.h"
#include "front/exchange/xmile/terms.h"

enum { MOST_DIMENSIONS = 8, MOST_QUANTITIES = 200 * 1000 };

/* Things by name, in any spelling. */
struct directory {
    struct names keys;
    VEC(void *) entries;
};

struct dimension {
    const char *name;
    string_vec labels; /* of its elements, which may be their numbers */
    struct names keys;
};

/* A dimension, and a position in it, from 0. */
struct axis {
    const struct dimension *dimension;
    size_t at;
};

/* An element of an array. */
struct place {
    struct axis axes[MOST_DIMENSIONS];
    size_t rank;
};

enum role { ROLE_CONSTANT, ROLE_AUXILIARY, ROLE_STOCK, ROLE_LAG, ROLE_DRAW, ROLE_FUNCTION };

typedef VEC(struct quantity *) quantity_vec;

struct quantity {
    enum role role;
    const char *id, *label;
    const char *value; /* of a stock or a lag, the first one */
    const char *input; /* the rate of a stock, or what a lag follows */
    const char *delay, *parameters;
    struct module *module;
    xmlNode *owner;      /* the element of the outline that it is written into */
    xmlNode *definition; /* the <element> or <eqn> that is its own, or NULL */
    quantity_vec uses, inflows, outflows;
    struct quantity *alias; /* by which modules that hide its name read it */
    size_t visit;
};

struct variable {
    xmlNode *node;
    struct module *module;
    struct place shape;
    struct quantity *quantities; /* row by row */
    size_t count;
    const struct variable *source; /* that it is connected to, or NULL */
};

/* The model, a module, or one call of a macro. */
struct module {
    xmlNode *node;
    struct module *parent;
    struct module *home; /* that becomes the scope of its quantities: itself, but for a macro */
    const char *path;    /* the ids of the blocks that lead to it, each followed by a dot */
    struct directory variables, modules;
    struct names ids; /* that it has taken; those of modules end with a dot */
};

struct macro {
    xmlNode *node;
    enum { MACRO_UNSEEN, MACRO_PURE, MACRO_STATEFUL } nature;
    struct quantity *function; /* once a pure one has been called */
};

struct reader {
    struct exchange *job;
    struct arena *arena;
    struct directory dimensions, macros;
    struct module *model;
    VEC(struct module *) modules;
    quantity_vec quantities;
    struct names equations; /* the texts that have been parsed */
    VEC(const struct phrase *) phrases;
    size_t depth, written, visits;
    bool is_exhausted; /* a limit has been reported */
};

/* What a parameter of a macro stands for. */
struct binding {
    const char *key;
    struct term term;
    const struct phrase *phrase; /* as it was written, or NULL */
    const struct context *context;
    const struct binding *next;
};

/* The wildcards in the argument of a function such as SUM. They are found as they are met. */
struct sweep {
    struct wildcard {
        const struct dimension *dimension;
        size_t repeat; /* how often that dimension has come before in its array */
        size_t count, at;
    } wildcards[MOST_DIMENSIONS];
    size_t count;
};

/* Where an equation is read. */
struct context {
    struct reader *reader;
    struct module *module;
    struct origin origin;
    struct quantity *subject; /* whose equation it is */
    struct quantity *self;    /* what SELF means */
    const char *purpose;      /* the function that state is named after, or NULL */
    struct place place;
    const struct binding *bindings;
    struct sweep *sweep;
    bool folds; /* variables stand for their equations, since the value is needed now */
};

/* ---- files.c -------------------------------------------------------------------------------- */

/* The source without namespaces, and with the parts of each file that it names added to its root.
 * NULL if an error has been reported. */
xmlDoc *xmile_with_its_files(struct exchange *job, xmlDoc *source);

/* ---- declarations.c ------------------------------------------------------------------------- */

void *xmile_look_up(const struct reader *reader, const struct directory *directory,
                    const char *name);
/* The first child of that name, or NULL. */
xmlNode *xmile_child(const xmlNode *parent, const char *name);
/* Lists the dimensions, macros, modules and variables, and joins what is connected. */
void xmile_declare(struct reader *reader, xmlNode *outline);
/* The variables of one call of a macro. */
struct module *xmile_declare_call(const struct context *context, xmlNode *macro);
/* A quantity without a label, named after the subject and a purpose. */
struct quantity *xmile_add_helper(const struct context *context, enum role role,
                                  const char *purpose);
struct variable *xmile_find_variable(const struct reader *reader, const struct module *module,
                                     const char *name);
/* From 0, or NO_INDEX. */
uint32_t xmile_find_element(const struct reader *reader, const struct dimension *dimension,
                            const char *name);
struct place xmile_place_of(const struct variable *variable, size_t index);

/* ---- references.c --------------------------------------------------------------------------- */

struct term xmile_read_quantity(const struct context *context, struct quantity *quantity);
/* `name` has the subscripts. With an argument, it is the graphical function that is applied. */
struct term xmile_read_variable(const struct context *context, const struct variable *variable,
                                const struct phrase *name, const struct term *argument);
/* The position that the name of a dimension or an element stands for, from 1; or else 0. */
size_t xmile_position_named(const struct context *context, const char *name);
/* Adds the value of a phrase for each element that its wildcards stand for. */
void xmile_spread(const struct context *context, const struct phrase *phrase, term_vec *terms);

/* ---- translation.c -------------------------------------------------------------------------- */

/* Reports an error, and gives a term to go on with. */
struct term xmile_fail(const struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);
/* The context for what an element holds. */
struct context xmile_within(const struct context *context, const xmlNode *element);
/* NULL if an error has been reported, now or before. */
const struct phrase *xmile_phrase(const struct context *context, const char *text);
struct term xmile_translate(const struct context *context, const struct phrase *phrase);
struct term xmile_translate_element(const struct context *context, const xmlNode *element);

/* ---- calls.c and macros.c ------------------------------------------------------------------- */

/* `arguments` is the first of them, or NULL. */
struct term xmile_call(const struct context *context, const char *name,
                       const struct phrase *arguments);
bool xmile_is_function(const struct reader *reader, const char *name);
/* Whether a function that is no macro keeps state, or needs its arguments as they are written. */
bool xmile_is_stateful(const char *key);
struct term xmile_call_macro(const struct context *context, struct macro *macro,
                             const struct phrase *arguments);
/* Reports it if there are too few or too many. */
bool xmile_check_arguments(const struct context *context, const char *name,
                           const struct phrase *arguments, size_t least, size_t most);

/* ---- variables.c, tables.c and outflows.c --------------------------------------------------- */

/* Translates the equations of all variables in the context's module. */
void xmile_define_variables(const struct context *context);
/* The value of an element of a variable, by its equation alone. */
struct term xmile_equation_of(const struct context *context, const struct variable *variable,
                              size_t index);
/* A part of an element's definition, such as its <gf>, or else that of the variable; or NULL. */
xmlNode *xmile_part_of(const struct variable *variable, size_t index, const char *name);
struct term xmile_apply_table(const struct context *context, const xmlNode *table,
                              struct term argument);
/* Cuts the outflows of a stock down to what it holds, once all equations are translated. */
void xmile_limit_outflows(struct reader *reader, struct quantity *stock);

#endif
