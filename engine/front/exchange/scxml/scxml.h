/* SCXML: statecharts, with the null and the ECMAScript data model. */
#ifndef RUBE_FRONT_EXCHANGE_SCXML_SCXML_H
#define RUBE_FRONT_EXCHANGE_SCXML_SCXML_H

#include "front/exchange/exchange.h"

extern const struct foreign_format scxml_format;

#endif
