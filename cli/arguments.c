/* Reading the words of a call, and writing a command's help. */
#include "cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *option_name(size_t index)
{
    return index < OPTION_COUNT ? options[index].name : NULL;
}

bool option_has_value(enum option_id option)
{
    return options[option].value;
}

static bool is_3d_scene(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strncasecmp(dot, ".x3d", strlen(".x3d")) == 0 || strcasecmp(dot, ".glb") == 0 ||
                   strcasecmp(dot, ".gltf") == 0);
}

bool check_output_options(struct call *call)
{
    static const struct {
        enum option_id option;
        unsigned heed;
        const char *purpose, *example;
    } needs[] = {
        {OPTION_AT, RUBE_HEEDS_STILL_AT, "says when a still is taken", "png"},
        {OPTION_SAMPLE, RUBE_HEEDS_SAMPLE, "spaces the rows of a table", "csv"},
        {OPTION_FROM, RUBE_HEEDS_WINDOW, "begins an animation or a table", "svg or the like"},
        {OPTION_TO, RUBE_HEEDS_WINDOW, "ends an animation or a table", "svg or the like"},
        {OPTION_DURATION, RUBE_HEEDS_PLAYBACK, "times an animation", "svg or the like"},
        {OPTION_LOOP, RUBE_HEEDS_PLAYBACK, "repeats an animation", "svg or the like"},
        {OPTION_BUDGET, RUBE_HEEDS_PLAYBACK, "limits an animation", "svg or the like"},
        {OPTION_FPS, RUBE_HEEDS_FRAME_RATE, "spaces the frames of a video", "mp4 or the like"},
        {OPTION_WIDTH, RUBE_HEEDS_WIDTH, "sizes a picture or a video", "png or the like"},
    };
    unsigned heeded = outputs_heed(call);
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        if (call->given[needs[i].option].count && !(heeded & needs[i].heed))
            return refuse(call, "%s %s, but there is no -o FILE.%s", option_name(needs[i].option),
                          needs[i].purpose, needs[i].example);
    for (size_t i = 0; i < call->given[OPTION_SCENE].count; i++) {
        const char *scene = call->given[OPTION_SCENE].items[i];
        if (!(heeded & (is_3d_scene(scene) ? RUBE_HEEDS_3D_SCENE : RUBE_HEEDS_2D_SCENE)))
            return refuse(call, "no output shows the scene '%s'; add -o FILE.%s", scene,
                          is_3d_scene(scene) ? "x3d" : "svg");
    }
    return true;
}

void print_command_help(const struct command *command, FILE *out)
{
    enum { HELP_COLUMN = 26 };
    fprintf(out, "usage: rube %s %s [OPTIONS]\n\n%s\n", command->name, command->operands,
            command->details);
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option *option = &options[id];
        if (!(command->options & TAKES(id)))
            continue;
        int used = fprintf(out, "  %s%s %s", id == OPTION_OUTPUT ? "-o, " : "", option->name,
                           option->value ? option->value : "");
        fprintf(out, "%*s%s\n", HELP_COLUMN - used, "", option->help);
    }
}

/* Finds the option that a word names. If the word holds a value too, that is set. */
static int find_option(const char *word, const char **value)
{
    if (word[1] == 'o') {
        *value = word[2] ? word + 2 : NULL;
        return OPTION_OUTPUT;
    }
    size_t length = strcspn(word, "=");
    *value = word[length] ? word + length + 1 : NULL;
    int id = 0;
    while (id < OPTION_COUNT &&
           !(strlen(options[id].name) == length && strncmp(options[id].name, word, length) == 0))
        id++;
    return id;
}

static bool refuse_option(struct call *call, const char *word)
{
    const char *nearest = nearest_name(word, option_name), *command = call->command->name;
    if (nearest && strcmp(nearest, word) != 0)
        return refuse(call, "unknown option '%s'; did you mean '%s'?", word, nearest);
    return refuse(call, "'rube %s' has no option '%s'; see 'rube %s --help'", command, word,
                  command);
}

static bool add_word(struct call *call, struct words *words, const char *word, int most)
{
    if (!words->items)
        words->items = calloc((size_t)most, sizeof *words->items);
    if (!words->items)
        return refuse(call, "out of memory");
    words->items[words->count++] = word;
    return true;
}

static bool take_option(struct call *call, int id, const char *value, int most)
{
    const struct option *option = &options[id];
    struct words *given = &call->given[id];
    if (value && !option->value)
        return refuse(call, "%s takes no value", option->name);
    if (!value && option->value)
        return refuse(call, "%s needs a value: %s", option->name, option->value);
    if (given->count && !option->repeats)
        return refuse(call, "%s is given twice", option->name);
    return add_word(call, given, value, most) &&
           (!option->apply || option->apply(call, option, value));
}

static bool take_operand(struct call *call, const char *word, int place, int most)
{
    const struct command *command = call->command;
    if (place < command->operand_count) {
        call->operands[place] = word;
        return true;
    }
    return strstr(command->operands, "]...")
               ? add_word(call, &call->further_operands, word, most)
               : refuse(call, "unexpected argument '%s'; usage: rube %s %s", word, command->name,
                        command->operands);
}

bool read_arguments(struct call *call, int count, char **arguments)
{
    const struct command *command = call->command;
    int operands = 0;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = arguments[i], *value;
        if (options_ended || word[0] != '-' || !word[1]) {
            if (!take_operand(call, word, operands++, count))
                return false;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_command_help(command, stdout);
            return false;
        } else {
            int id = find_option(word, &value);
            if (!(command->options & TAKES(id)))
                return refuse_option(call, word);
            if (!value && options[id].value && i + 1 < count)
                value = arguments[++i];
            if (!take_option(call, id, value, count))
                return false;
        }
    }
    bool lacks_output = strstr(command->operands, "-o") && !call->given[OPTION_OUTPUT].count;
    return (operands >= command->operand_count && !lacks_output) ||
           refuse(call, "an argument is missing; usage: rube %s %s", command->name,
                  command->operands);
}
