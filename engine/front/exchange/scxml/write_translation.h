/* Translating the code of a machine from our language to ECMAScript 5, in which executable content
 * takes the form of calls, as it does in a machine that is written in JavaScript. */
#ifndef RUBE_FRONT_EXCHANGE_SCXML_WRITE_TRANSLATION_H
#define RUBE_FRONT_EXCHANGE_SCXML_WRITE_TRANSLATION_H

#include "expr/syntax.h"
#include "front/exchange/exchange.h"

/* Rewrites the model's own machine and its declarations in place, and leaves for the stylesheet:
 *
 *   <var order late?>     each item of data, with its place in the order of dependency; `late` if
 *                         its value needs the global script
 *   <function order>      each function that is used, as a whole declaration
 *   <input><transition>   stores an input that code reads, when no other transition takes it
 *   <transition>          `on` as event descriptors, `after` as a delay, `when` as `if`, and
 *                         `finite` as a test of whether the delay ever ends
 *   <mxl>                 `state` names the data that holds the state's id, if code reads that;
 *                         `whole` is a free id for a state; `infinite` says that `inf` is used
 *
 * `lacking` gets the names of the model that JavaScript will not find in SCXML. */
void translate_machine(struct exchange *job, xmlNode *mxl, struct names *lacking);

/* Such as "2s" or "250ms". */
const char *delay_text(struct arena *arena, double seconds);

/* ---- Between the files that do this --------------------------------------------------------- */

/* What code relies on, itself or through its functions. */
struct needs {
    bool script;
    struct names inputs;
};

struct declared {
    xmlNode *element;
    const char *name; /* in JavaScript, where all are in one scope */
    bool is_array, is_begun;
    struct needs needs;
};

struct translation {
    struct exchange *job;
    struct arena *arena;
    xmlNode *mxl;
    struct names keys; /* number `declared` */
    VEC(struct declared *) declared;
    struct names state_ids; /* number `states` */
    VEC(xmlNode *) states;
    struct names globals; /* all that have been given out */
    struct names helpers; /* those that are used */
    struct names stems;   /* what comes before a dot in the name of some event */
    unsigned order, depth;
};

struct local_name {
    const char *written, *name;
    bool is_array;
};

/* One expression, action or function. */
struct passage {
    struct translation *whole;
    xmlNode *scope;
    const char *trigger; /* the input whose arrival alone runs it, or NULL */
    bool is_early;       /* it may run before an arriving input has been stored */
    bool is_function;
    const char *script; /* why it is plain script here, as "in a loop"; or NULL */
    VEC(struct local_name) locals;
    struct names own; /* of a function's variables */
    struct needs needs;
};

/* write_names.c */
void gather_names(struct translation *whole, struct names *lacking);
struct passage begin_passage(struct translation *whole, xmlNode *scope);
/* Looks outwards, and translates what it finds unless that has been done. NULL if there is none. */
struct declared *find_declared(struct passage *passage, const char *name, bool callable);
void translate_declaration(struct translation *whole, struct declared *declared);
xmlNode *state_named(const struct translation *whole, const char *id);
const struct local_name *find_local(const struct passage *passage, const char *written);
const char *add_local(struct passage *passage, const char *written, bool is_array);
const char *global_name(struct translation *whole, const char *wanted, const char *sort);
/* Appends a <var> or a <function> to the model, as the next in order. */
xmlNode *add_declaration(struct translation *whole, const char *kind, const char *name);
/* The name of an event in SCXML. */
const char *event_name(struct translation *whole, const char *written, struct origin origin);
bool is_data(const xmlNode *element);
/* What JavaScript calls a declaration, once that has been translated. */
const char *javascript_name(const xmlNode *data);
/* Whether `lang` says so: on the element or, unless that declares data, around it. */
bool is_in_javascript(const xmlNode *element);
/* The next element of the model that is its machine or stands directly in one of its parts. */
xmlNode *next_part(const xmlNode *element, const xmlNode *mxl);
/* `part` is an attribute or ORIGIN_TEXT. The text is NULL if there is no such attribute. */
struct source source_of(struct arena *arena, const xmlNode *element, const char *part);

/* write_library.c: what to call for a built-in function, or NULL if there is nothing. */
const char *library_function(struct passage *passage, const char *name);
void reserve_library(struct translation *whole);

/* write_code.c */
enum binding { AS_ANY, AS_OR, AS_AND, AS_EQUALITY, AS_ORDER, AS_SUM, AS_PRODUCT, AS_SIGN, AS_ATOM };
/* In brackets if it binds more loosely than its place asks. */
const char *translate_expression(struct passage *passage, const struct node *node,
                                 enum binding place);
/* The same for a first value, which is a copy if it is an array. */
const char *translate_value(struct passage *passage, const struct node *node, bool *is_array);
/* The value of an input, whether it is just arriving or has been stored. */
const char *latest_input(struct arena *arena, const struct declared *input);
/* Statements, each of which ends a line. */
const char *translate_statements(struct passage *passage, const struct node *block);

#endif
