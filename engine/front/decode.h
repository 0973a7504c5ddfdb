/* Plain text files, in the encodings that editors and spreadsheets save them in. */
#ifndef RUBE_FRONT_DECODE_H
#define RUBE_FRONT_DECODE_H

#include "base/file.h"
#include "base/text.h"

/* The text of a file as UTF-8, with its own line ends and without a byte order mark; it is also
 * handed to diag_add_source. A mark names UTF-8, UTF-16 or UTF-32. Without one, zero bytes mean
 * UTF-16, and what is not valid UTF-8 is Windows-1252. NULL, with an error reported, if the file
 * is damaged or is not text. */
const char *decode_text(struct arena *arena, const char *path, struct bytes bytes,
                        rube_diagnostics *diag);

enum code_page { CP1251 = 1251, CP1252 = 1252 };
enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* The same, with another code page for what is not valid UTF-8. */
const char *decode_text_as(struct arena *arena, const char *path, struct bytes bytes,
                           enum code_page page, rube_diagnostics *diag);
/* Cyrillic if the letters beyond ASCII make words of their own, and else Western. */
enum code_page code_page_guess(struct bytes bytes);
uint32_t code_page_character(enum code_page page, unsigned char byte);

/* Takes the first character of a string that is not empty. */
uint32_t utf8_take(const char **text);

#endif
