/* GPSS as text, in RTF and in the files of GPSS World. */
#include "harness.h"

#include "front/gpss/read.h"

bool fuzz_one(const struct trial *trial)
{
    string_vec files = {0};
    gpss_recognise("input", trial->bytes);
    return gpss_read(trial->arena, trial->bytes, (struct reach){.model = "input"}, &files,
                     trial->diag);
}
