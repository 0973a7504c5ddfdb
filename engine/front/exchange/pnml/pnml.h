/* PNML: place/transition nets, as ISO/IEC 15909-2 and the tools before it write them. */
#ifndef RUBE_FRONT_EXCHANGE_PNML_PNML_H
#define RUBE_FRONT_EXCHANGE_PNML_PNML_H

#include "front/exchange/exchange.h"

extern const struct foreign_format pnml_format;

#endif
