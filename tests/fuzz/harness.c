#include "harness.h"

#include <libxml/xmlstring.h>
#include <stdlib.h>
#include <string.h>

const char *trial_text(const struct trial *trial)
{
    const char *text = trial->bytes.data;
    for (size_t i = 0; i < trial->bytes.size; i++)
        if ((unsigned char)text[i] < ' ' && text[i] != '\n' && text[i] != '\t')
            return NULL;
    return xmlCheckUTF8((const xmlChar *)text) ? text : NULL;
}

static void attempt(void *context)
{
    const struct trial *trial = context;
    if (fuzz_one(trial) || diag_errors(trial->diag) > 0)
        return;
    fputs("the input was refused without an error\n", stderr);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial = {.arena = arena_new(), .diag = rube_diagnostics_new()};
    if (!trial.arena || !trial.diag)
        abort();
    trial.bytes = (struct bytes){arena_strndup(trial.arena, (const char *)data, size), size};
    diag_protect(trial.diag, trial.arena, attempt, &trial);
    rube_diagnostics_free(trial.diag);
    arena_free(trial.arena);
    return 0;
}
