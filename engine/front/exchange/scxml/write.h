/* Writing a model's state machine as W3C SCXML. */
#ifndef RUBE_FRONT_EXCHANGE_SCXML_WRITE_H
#define RUBE_FRONT_EXCHANGE_SCXML_WRITE_H

#include "front/exchange/exchange.h"

/* As foreign_format.from_mxl. It changes the source. */
xmlDoc *scxml_from_mxl(struct exchange *job, xmlDoc *source);

#endif
