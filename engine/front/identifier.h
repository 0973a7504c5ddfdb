/* Making the names of MXL from free text. */
#ifndef RUBE_FRONT_IDENTIFIER_H
#define RUBE_FRONT_IDENTIFIER_H

#include "base/arena.h"

/* The letters and digits of a text, with underscores between its words; NULL if it has none. */
const char *identifier_from(struct arena *arena, const char *text);

#endif
