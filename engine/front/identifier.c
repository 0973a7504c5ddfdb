#include "front/identifier.h"

#include "base/text.h"
#include "expr/lexer.h"

#include <libxml/xmlstring.h>
#include <libxml/xmlunicode.h>

enum { LONGEST_CHARACTER = 4 }; /* in UTF-8 */

/* libxml2's table has only the first and the last of the long runs of Chinese and Korean. */
static bool is_letter_of_any_script(int code)
{
    return xmlUCSIsCatL(code) || xmlUCSIsCJKUnifiedIdeographs(code) ||
           xmlUCSIsHangulSyllables(code);
}

const char *identifier_from(struct arena *arena, const char *text)
{
    struct text id = {.arena = arena};
    bool is_between_words = false;
    for (int size; *text; text += size) {
        size = LONGEST_CHARACTER;
        int code = xmlGetUTF8Char(BAD_CAST text, &size);
        bool is_letter = code == '_' || is_letter_of_any_script(code);
        size = code < 0 ? 1 : size;
        if (!is_letter && !xmlUCSIsCatN(code) && !xmlUCSIsCatM(code)) {
            is_between_words = true;
            continue;
        }
        if (id.length ? is_between_words : !is_letter)
            text_add_char(&id, '_');
        text_add_bytes(&id, text, (size_t)size);
        is_between_words = false;
    }
    if (id.length && is_keyword(id.bytes))
        text_add_char(&id, '_');
    return id.length ? text_string(&id) : NULL;
}
