/* XMILE, the OASIS format for system dynamics. */
#ifndef RUBE_FRONT_EXCHANGE_XMILE_H
#define RUBE_FRONT_EXCHANGE_XMILE_H

#include "front/exchange/exchange.h"

extern const struct foreign_format xmile_format;

/* In export.c. */
xmlDoc *xmile_from_mxl(struct exchange *job, xmlDoc *source);

#endif
