/* libxml2, libxslt and Graphviz spell numbers and fold case as the caller's locale does. */
#ifndef RUBE_FRONT_PLAIN_LOCALE_H
#define RUBE_FRONT_PLAIN_LOCALE_H

#include "base/arena.h"

/* Gives this thread the "C" locale until the arena is freed, which this thread must do. */
void use_plain_locale(struct arena *arena);

#endif
