/* RTF alone, whose text must be UTF-8 whatever the document holds. */
#include "harness.h"

#include "front/gpss/rtf.h"

#include <libxml/xmlstring.h>
#include <stdlib.h>

bool fuzz_one(const struct trial *trial)
{
    const char *start = rtf_find(trial->bytes), *end = trial->bytes.data + trial->bytes.size;
    const char *text =
        start ? rtf_text(trial->arena, (struct bytes){start, (size_t)(end - start)}) : NULL;
    if (text && !xmlCheckUTF8((const xmlChar *)text))
        abort();
    return true;
}
