/* libxslt prints a fault in pieces: perhaps a cause from XPath, then a line with the place, and
 * then a text. Only afterwards does it show whether that was an error or a warning. */
#include "front/pass/complaints.h"

#include "base/text.h"
#include "front/xml.h"

#include <stdlib.h>

enum { MOST_FAULTS = 20 };

static struct origin origin_at(const struct complaints *complaints, const char *url, long line)
{
    const char *path = complaints->path_of(complaints->context, url);
    return path ? (struct origin){.file = path, .line = line > 0 ? (uint32_t)line : 0}
                : origin_of_file(complaints->path);
}

/* From "runtime error: file URL line 3 element value-of", of which any part may be missing. */
static struct origin read_place(const struct complaints *complaints, const char *text)
{
    const char *url = strstr(text, ": file "), *line = strstr(text, " line ");
    url = url ? url + strlen(": file ") : "";
    return origin_at(complaints, arena_strndup(complaints->arena, url, strcspn(url, " \n")),
                     line ? strtol(line + strlen(" line "), NULL, 10) : 0);
}

static const xmlNode *instruction_in_hand(const struct complaints *complaints)
{
    return complaints->transform ? complaints->transform->inst : NULL;
}

static struct origin origin_in_hand(const struct complaints *complaints)
{
    const xmlNode *instruction = instruction_in_hand(complaints);
    return instruction && instruction->doc && instruction->doc->URL
               ? origin_at(complaints, (const char *)instruction->doc->URL,
                           xmlGetLineNo(instruction))
               : origin_of_file(complaints->path);
}

/* The first line, without the name of the C function that speaks, and without a full stop. */
static const char *gist(struct arena *arena, const char *text)
{
    if (strstr(text, "potential infinite template recursion") || strstr(text, "nested too deep"))
        return "templates call each other too deeply; does the recursion ever end?";
    if (strstr(text, "write for") && strstr(text, "refused"))
        return "a stylesheet cannot write files; make its result the output, with -o txt:FILE";
    if (strstr(text, "Network file read for"))
        return "a stylesheet can read only the files in its own folder and below";
    size_t speaker = strcspn(text, ": \n");
    bool has_speaker = (!strncmp(text, "xslt", 4) || !strncmp(text, "xml", 3)) && speaker > 4;
    if (has_speaker && text[speaker + strspn(text + speaker, " ")] == ':')
        text += speaker + strspn(text + speaker, ": ");
    size_t length = strcspn(text, "\n");
    return arena_strndup(arena, text, length - (length && text[length - 1] == '.'));
}

/* One fault draws more at the same place. */
static void add_fault(struct complaints *complaints, struct origin origin, const char *text)
{
    bool is_news = complaints->faults.count < MOST_FAULTS;
    vec_each (const struct complaint, fault, &complaints->faults)
        is_news &= fault->origin.line != origin.line || !same(fault->origin.file, origin.file);
    if (complaints->grievance)
        text = complaints->grievance;
    else if (complaints->cause)
        text = arena_format(complaints->arena, "%s: %s", text, complaints->cause);
    if (is_news)
        vec_push(complaints->arena, &complaints->faults, (struct complaint){origin, text});
    complaints->cause = complaints->grievance = NULL;
}

void complain(struct complaints *complaints, const char *text)
{
    complaints->grievance = text;
    complaints->is_doomed = true;
    if (complaints->transform) /* document() would go on without a word */
        add_fault(complaints, origin_in_hand(complaints), text);
}

static void pass_on_message(struct complaints *complaints)
{
    if (complaints->message.text)
        diag_warning(complaints->diag, complaints->message.origin, "%s", complaints->message.text);
    complaints->message.text = NULL;
}

struct piece {
    struct complaints *complaints;
    const char *format, *text;
};

static void take_piece(void *context)
{
    const struct piece *piece = context;
    struct complaints *complaints = piece->complaints;
    bool is_place =
        strncmp(piece->format, "%s: ", strlen("%s: ")) == 0 || same(piece->format, "%s\n");
    if (is_place) {
        complaints->place = read_place(complaints, piece->text);
    } else if (complaints->place.file) {
        /* libxslt would leave out an instruction that it does not know, and go on. */
        complaints->is_doomed |= strstr(piece->text, "unknown xsl:") != NULL;
        add_fault(complaints, complaints->place, gist(complaints->arena, piece->text));
        complaints->place = (struct origin){0};
    } else if (same(piece->format, "%s") && xml_is(instruction_in_hand(complaints), "message")) {
        pass_on_message(complaints);
        complaints->message = (struct complaint){origin_in_hand(complaints),
                                                 text_trimmed(complaints->arena, piece->text)};
    } else if (!complaints->cause && !is_space(*piece->text)) {
        complaints->cause = gist(complaints->arena, piece->text);
    }
}

void complaints_hear(struct complaints *complaints, const char *format, const char *text)
{
    complaints->exhausted |=
        !arena_protect(complaints->arena, take_piece, &(struct piece){complaints, format, text});
}

void complaints_settle(struct complaints *complaints, bool is_done, bool is_explained)
{
    if (complaints->exhausted)
        arena_exhausted(complaints->arena);
    bool has_failed = !is_done || complaints->is_doomed;
    if (is_explained) {
        complaints->faults.count = 0;
    } else if (has_failed && !complaints->faults.count) {
        struct complaint last = complaints->message; /* it has said terminate="yes" */
        complaints->message.text = NULL;
        add_fault(complaints, last.text ? last.origin : origin_in_hand(complaints),
                  last.text ? last.text : "the stylesheet has failed");
    }
    pass_on_message(complaints);
    vec_each (const struct complaint, fault, &complaints->faults)
        if (has_failed)
            diag_error(complaints->diag, fault->origin, "%s", fault->text);
        else
            diag_warning(complaints->diag, fault->origin, "%s", fault->text);
}
