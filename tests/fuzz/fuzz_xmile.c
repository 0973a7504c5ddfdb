/* The equations and names of XMILE. */
#include "harness.h"

#include "front/exchange/xmile/equation.h"

bool fuzz_one(const struct trial *trial)
{
    struct source source = {trial_text(trial), origin_of_file("input")};
    if (!source.text)
        return true;
    xmile_key(trial->arena, source.text);
    return xmile_is_blank(source.text) || xmile_parse(trial->arena, source, trial->diag);
}
