/* Completing a document of SCXML with the files that it names, so that its model stands alone. */
#ifndef RUBE_FRONT_EXCHANGE_SCXML_REFERENCES_H
#define RUBE_FRONT_EXCHANGE_SCXML_REFERENCES_H

#include "front/exchange/exchange.h"

#define SCXML_NAMESPACE "http://www.w3.org/2005/07/scxml"

/* Puts the text of its `src` into each <data> and <script>, and gives each <invoke> a <chart> for
 * each document that it can start. Where an expression chooses that, they are all those that the
 * document names or holds. Elements without a namespace are taken for SCXML's. */
void complete_chart(struct exchange *job, xmlNode *scxml);

/* What an element holds, as the text that a script will see: markup, without our stamps. */
const char *inner_markup(struct arena *arena, const xmlNode *element);

#endif
