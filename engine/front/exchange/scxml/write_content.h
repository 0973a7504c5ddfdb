/* The JavaScript of a machine as the executable content, data and attributes of SCXML. */
#ifndef RUBE_FRONT_EXCHANGE_SCXML_WRITE_CONTENT_H
#define RUBE_FRONT_EXCHANGE_SCXML_WRITE_CONTENT_H

#include "base/names.h"
#include "expr/lexer.h"
#include "front/exchange/exchange.h"
#include "front/exchange/scxml/write_phrases.h"

/* Gives each element that has code a child <as>, with the attributes and children that its
 * counterpart in SCXML is to have. They are still in the namespace of MXL, and within them
 * <xml text> holds inline XML. It is an error if code needs one of the names in `lacking`. */
void add_executable_content(struct exchange *job, xmlNode *mxl, const struct names *lacking);

/* ---- Between the files that do this --------------------------------------------------------- */

struct content {
    struct arena *arena;
    rube_diagnostics *diag;
    const struct names *lacking;
    struct names data;    /* that the charts declare */
    struct names own;     /* all names that their code defines, in whatever scope */
    struct names globals; /* of those, the ones that hide a function of the host everywhere */
    struct source source; /* the code at hand */
    unsigned depth;
};

/* write_values.c */
void refuse_phrase(const struct content *content, struct phrase phrase, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Notes the names that some code defines. */
void note_own_names(struct content *content, struct phrase code);
/* As phrase_is_call, but not if the name is the user's own. */
bool is_host_call(const struct content *content, struct phrase phrase, const char *name,
                  phrase_vec *arguments);
/* The string, if that is all that is passed to the host's function `name`; otherwise NULL. */
const char *host_call_string(const struct content *content, struct phrase phrase, const char *name);
/* The text of code that stays JavaScript. Whatever in it will not run elsewhere is reported. */
const char *portable_text(const struct content *content, struct phrase phrase);
/* The same, or the text of an expression that does not compile and so stands in script(). */
const char *expression_text(const struct content *content, struct phrase value);

/* None of these does anything with an empty phrase. */
void set_expression(const struct content *content, xmlNode *element, const char *attribute,
                    struct phrase value);
/* `attribute` for a string literal, and otherwise `attribute` with "expr" after it. */
void set_either(const struct content *content, xmlNode *element, const char *attribute,
                struct phrase value);
/* `expr`, or inline XML. */
void set_value(const struct content *content, xmlNode *element, struct phrase value);
/* As set_either, but a number gets its unit. */
void set_delay(const struct content *content, xmlNode *element, struct phrase value);
/* `id`, or `idlocation` for `location = newId()`. */
void set_id(const struct content *content, xmlNode *element, struct phrase value);
/* A <param> for each member of an object literal, and otherwise <content>. */
void add_payload(const struct content *content, xmlNode *element, struct phrase value);

#endif
