/* Translating the equations of a model into XMILE (see xslt/export/xmile-values.xsl).
 *
 * Each <value> has one item, or one for each index of an array. Items are gathered into the
 * variables of XMILE, which have no scopes. */
#ifndef RUBE_FRONT_EXCHANGE_XMILE_WRITER_H
#define RUBE_FRONT_EXCHANGE_XMILE_WRITER_H

#include "base/text.h"
#include "expr/syntax.h"
#include "front/exchange/host.h"
#include "front/exchange/xmile/terms.h"

enum { MOST_ITEMS = 200 * 1000 };

struct entry;

/* A stock, a flow or an auxiliary. */
struct family {
    const char *name, *spelling; /* the second as equations have it */
    VEC(struct entry *) entries;
    VEC(struct names) dimensions; /* the subscripts in each place */
    bool is_stock, is_helper, is_non_negative;
    bool fills, drains; /* it is an inflow or an outflow of some stock */
    VEC(struct family *) inflows, outflows;
    const xmlNode *source; /* or NULL */
};

/* An item of a value, and an element of a family. */
struct entry {
    struct family *family;
    string_vec subscripts;
    const char *reference, *equation;
    const xmlNode *rate; /* or NULL */
    const xmlNode *difference;
    struct value *value;
    size_t index;
};

struct value {
    xmlNode *node;
    const char *id;
    struct entry *entries;
    size_t count;
    bool is_array;
    enum { VALUE_UNSEEN, VALUE_IN_HAND, VALUE_MEASURED } state;
    term_vec constants; /* of a parameter, once they are needed */
};

struct writer {
    struct exchange *job;
    struct arena *arena;
    xmlNode *root;
    struct names ids; /* of values, functions and scopes */
    VEC(struct value *) values;
    VEC(struct family *) families;
    struct names taken;
    struct names tables, dimensions; /* by their points and their elements */
    string_vec table_spellings, dimension_names;
    size_t depth, written;
    bool is_exhausted;
};

struct local {
    const char *name;
    struct term term;
    const struct local *next;
};

/* Where code is read. */
struct site {
    struct writer *writer;
    const char *scope;
    struct origin origin;
    const char *subject; /* what helpers are named after */
    const struct local *locals;
    const xmlNode *difference; /* that is being applied, or NULL */
    bool folds;                /* only the value is wanted */
};

/* ---- families.c ----------------------------------------------------------------------------- */

/* Lists the values, and gives their items names. */
void xmile_gather(struct writer *writer);
/* The site of an element's attributes, for one item if `entry` is not NULL. */
struct site xmile_site(struct writer *writer, const xmlNode *node, const struct entry *entry);
/* A value or a function, looked for outwards; or NULL. */
struct value *xmile_find_value(const struct site *site, const char *name, bool callable);
/* Finds out how many items it has. */
void xmile_measure(struct writer *writer, struct value *value);
/* A name that no variable has yet. */
const char *xmile_claim(struct writer *writer, const char *wanted);
const char *xmile_spelling(struct arena *arena, const char *name);
/* An auxiliary that the model lacks, with the shape of `like`, or one entry if that is NULL. */
struct family *xmile_add_family(struct writer *writer, const char *name, const struct family *like);

/* ---- formulas.c ----------------------------------------------------------------------------- */

/* These terms are in the syntax of XMILE. One that reads parameters is known, but not fixed. */
struct term xmile_refuse(const struct site *site, const char *format, ...) PRINTF_LIKE(2, 3);
const struct node *xmile_code(const struct site *site, const xmlNode *element,
                              const char *attribute);
struct term xmile_formula(const struct site *site, const struct node *node);
/* The items of an array; none if the code is no array. */
term_vec xmile_items(const struct site *site, const struct node *node);
/* The item for the site's `index`, if the attribute is an array. */
struct term xmile_attribute(const struct site *site, const xmlNode *element, const char *attribute);
const char *xmile_text(struct arena *arena, struct term term);
struct term xmile_operation(struct arena *arena, struct term left, enum token_kind op,
                            struct term right);
struct term xmile_choice(struct arena *arena, struct term condition, struct term yes,
                         struct term no);
struct term xmile_function(struct arena *arena, const char *name, const struct term *arguments,
                           size_t count);

/* ---- functions.c and stocks.c --------------------------------------------------------------- */

struct term xmile_formula_call(const struct site *site, const struct node *call);
/* Turns the rates of a stock's entries into flows. */
void xmile_find_flows(struct writer *writer, struct family *stock);

#endif
