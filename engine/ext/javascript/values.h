/* Values between a run and the stack of Duktape, converted as JavaScript would. */
#ifndef RUBE_EXT_JAVASCRIPT_VALUES_H
#define RUBE_EXT_JAVASCRIPT_VALUES_H

#include "ext/javascript/heap.h"

/* Text is UTF-8 outside, and has pairs of surrogates within. What text_at gives is plain text, and
 * is valid until the scratch text of the run's machine is next used. */
void push_text(duk_context *context, const char *text);
const char *text_at(duk_context *context, duk_idx_t index);

void push_value(duk_context *context, enum type type, double value);
double value_at(duk_context *context, duk_idx_t index, enum type type);

#endif
