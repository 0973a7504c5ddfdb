#include "front/exchange/scxml/write_phrases.h"

#include "base/text.h"

enum { DEEPEST_STATEMENT = 200 };

bool token_is_among(const struct js_token *token, const char *words)
{
    for (const char *space = words; space[1]; space = strchr(space + 1, ' '))
        if (strncmp(space + 1, token->start, token->length) == 0 && space[1 + token->length] == ' ')
            return true;
    return false;
}

struct phrase phrase_scan(struct arena *arena, const char *text)
{
    struct phrase all = {.first = js_scan(arena, text)};
    for (all.end = all.first; all.end->kind != JS_END;)
        all.end++;
    return all;
}

const char *phrase_text(struct arena *arena, struct phrase phrase)
{
    if (phrase_is_empty(phrase))
        return "";
    const char *start = phrase.first->start, *end = phrase.end[-1].start + phrase.end[-1].length;
    return arena_strndup(arena, start, (size_t)(end - start));
}

const char *phrase_string(struct arena *arena, struct phrase phrase)
{
    if (phrase_is_empty(phrase) || phrase.first + 1 != phrase.end ||
        phrase.first->kind != JS_STRING)
        return NULL;
    const char *text = js_token_text(arena, phrase.first);
    return is_plain_text(text) ? text : NULL;
}

/* ---- Statements ----------------------------------------------------------------------------- */

static bool begins_with(struct phrase phrase, const char *words)
{
    return !phrase_is_empty(phrase) && token_is_among(phrase.first, words);
}

bool take_token(struct phrase *rest, const char *spelling)
{
    bool is_there = !phrase_is_empty(*rest) && js_token_is(rest->first, spelling);
    if (is_there)
        rest->first++;
    return is_there;
}

struct phrase take_brackets(struct phrase *rest)
{
    if (!begins_with(*rest, " ( [ { "))
        return (struct phrase){rest->first, rest->first};
    const struct js_token *opening = rest->first, *closing = opening + 1;
    while (closing < rest->end && closing->depth > opening->depth)
        closing++;
    rest->first = closing + (closing < rest->end);
    return (struct phrase){opening + 1, closing};
}

/* Takes a token, or a pair of brackets. */
static void take_piece(struct phrase *rest)
{
    if (begins_with(*rest, " ( [ { "))
        take_brackets(rest);
    else if (!phrase_is_empty(*rest))
        rest->first++;
}

/* Whether the end of a line stands for a semicolon before a token. */
static bool follows_line(const struct js_token *token)
{
    const struct js_token *last = token - 1;
    bool has_ended = last->kind == JS_SIGN
                         ? token_is_among(last, " ) ] } ++ -- ")
                         : !token_is_among(last, " delete in instanceof new typeof var void ");
    bool begins = token->kind == JS_SIGN ? token_is_among(token, " ++ -- ! ~ ")
                                         : !token_is_among(token, " in instanceof ");
    return token->begins_line && has_ended && begins;
}

static void pass_simple(struct phrase *rest)
{
    while (!phrase_is_empty(*rest) && !take_token(rest, ";")) {
        take_piece(rest);
        if (!phrase_is_empty(*rest) && follows_line(rest->first))
            return;
    }
}

static void pass_to_end_of_block(struct phrase *rest)
{
    while (!phrase_is_empty(*rest) && !begins_with(*rest, " { "))
        take_piece(rest);
    take_brackets(rest);
}

static void pass_statement(struct phrase *rest, int depth);

static void pass_if(struct phrase *rest, int depth)
{
    do {
        take_brackets(rest);
        pass_statement(rest, depth);
        if (!take_token(rest, "else"))
            return;
    } while (take_token(rest, "if"));
    pass_statement(rest, depth);
}

static void pass_statement(struct phrase *rest, int depth)
{
    if (++depth > DEEPEST_STATEMENT) {
        rest->first = rest->end;
    } else if (take_token(rest, "if")) {
        pass_if(rest, depth);
    } else if (take_token(rest, "for") || take_token(rest, "while") || take_token(rest, "with")) {
        take_brackets(rest);
        pass_statement(rest, depth);
    } else if (take_token(rest, "do")) {
        pass_statement(rest, depth);
        take_token(rest, "while");
        take_brackets(rest);
    } else if (begins_with(*rest, " { function switch try ")) {
        do
            pass_to_end_of_block(rest);
        while (begins_with(*rest, " catch finally "));
    } else if (rest->end - rest->first > 1 && js_token_is(rest->first + 1, ":")) {
        rest->first += 2;
        pass_statement(rest, depth);
    } else {
        pass_simple(rest);
    }
}

struct phrase take_statement(struct phrase *rest)
{
    struct phrase statement = {.first = rest->first};
    pass_statement(rest, 0);
    statement.end = rest->first;
    if (!phrase_is_empty(statement) && js_token_is(statement.end - 1, ";"))
        statement.end--;
    return statement;
}

/* ---- Expressions ---------------------------------------------------------------------------- */

/* The parts between commas that stand outside all brackets. */
static phrase_vec phrase_items(struct arena *arena, struct phrase list)
{
    phrase_vec items = {0};
    while (!phrase_is_empty(list)) {
        const struct js_token *first = list.first;
        while (!phrase_is_empty(list) && !begins_with(list, " , "))
            take_piece(&list);
        vec_push(arena, &items, (struct phrase){first, list.first});
        take_token(&list, ",");
    }
    return items;
}

bool phrase_is_call(struct arena *arena, struct phrase phrase, const char *name,
                    phrase_vec *arguments)
{
    if (take_token(&phrase, "_x"))
        take_token(&phrase, ".");
    if (!take_token(&phrase, name) || !begins_with(phrase, " ( "))
        return false;
    *arguments = phrase_items(arena, take_brackets(&phrase));
    return phrase_is_empty(phrase);
}

bool phrase_is_assignment(struct phrase phrase, struct phrase *target, struct phrase *value)
{
    if (phrase_is_empty(phrase) || phrase.first->kind != JS_NAME)
        return false;
    target->first = phrase.first++;
    while (take_token(&phrase, ".") || begins_with(phrase, " [ ( "))
        take_piece(&phrase);
    target->end = phrase.first;
    if (!take_token(&phrase, "="))
        return false;
    *value = phrase;
    while (!phrase_is_empty(phrase) && !begins_with(phrase, " , "))
        take_piece(&phrase);
    return phrase_is_empty(phrase);
}

member_vec phrase_members(struct arena *arena, struct phrase phrase)
{
    member_vec members = {0}, none = {0};
    if (!begins_with(phrase, " { "))
        return none;
    phrase_vec items = phrase_items(arena, take_brackets(&phrase));
    vec_each (const struct phrase, item, &items) {
        if (item->end - item->first < 3 || !js_token_is(item->first + 1, ":"))
            return none;
        const char *key = js_token_text(arena, item->first);
        vec_push(arena, &members, (struct member){key, {item->first + 2, item->end}});
    }
    return phrase_is_empty(phrase) ? members : none;
}
