/* What the stylesheet of the export asks about a model's expressions, since PNML has only numbers.
 * Each function takes an attribute:
 *
 *   host:value(attribute)         its number, if parameters alone decide it; otherwise ''
 *   host:distribution(attribute)  the delay as ProM spells it, "UNIFORM;1;2"; or else ''
 *   host:portable(attribute)      its text, with values in place of parameters. It is an error if
 *                                 it names anything else but places beside it and built-in names.
 */
#ifndef RUBE_FRONT_EXCHANGE_PNML_FORMULAS_H
#define RUBE_FRONT_EXCHANGE_PNML_FORMULAS_H

#include "front/exchange/host.h"

/* Those functions, for one export of this model. It sets the job's data. */
const struct host_function *formula_functions(struct exchange *job, xmlNode *mxl);

#endif
