#include "exporters/html/page.h"

#include "base/resources.h"
#include "base/text.h"

#include <glib.h>

static const char *web_file(struct arena *arena, const char *name)
{
    return resource_find(arena_format(arena, "exporters/html/web/%s", name)).data;
}

static const char *join_modules(struct arena *arena, const char *const *names)
{
    struct text script = {.arena = arena};
    for (; *names; names++) {
        for (const char *line = web_file(arena, *names); *line;) {
            size_t length = strcspn(line, "\n");
            length += line[length] == '\n';
            if (strncmp(line, "import ", strlen("import ")) != 0)
                text_add_bytes(&script, line, length);
            line += length;
        }
    }
    return text_string(&script);
}

static void put_script_hash(struct arena *arena, const char *script, FILE *out)
{
    unsigned char digest[32];
    gsize size = sizeof digest;
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_checksum_free(checksum);
    fprintf(out, " 'sha256-%s'", (char *)arena_defer(arena, g_free, g_base64_encode(digest, size)));
}

/* Drawings need their inline styles, which can fetch nothing either. */
static void put_policy(const struct page *page, const char *script, FILE *out)
{
    fputs("<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; img-src data: blob:; "
          "font-src data:; media-src data: blob:; connect-src data:",
          out);
    fputs(page->is_served ? " 'self'; script-src" : "; script-src", out);
    vec_each (const char *const, library, &page->libraries)
        put_script_hash(page->arena, *library, out);
    put_script_hash(page->arena, script, out);
    fputs(page->uses_wasm ? " 'wasm-unsafe-eval'\">\n" : "\">\n", out);
}

static void put_title(const char *title, FILE *out)
{
    fputs("<title>", out);
    for (; *title; title++)
        if (*title == '<' || *title == '&')
            fputs(*title == '<' ? "&lt;" : "&amp;", out);
        else
            fputc(*title, out);
    fputs("</title>\n", out);
}

static void put_script(const char *script, FILE *out)
{
    fprintf(out, "<script type=\"module\">%s</script>\n", script);
}

void page_write(const struct page *page, FILE *out)
{
    const char *script = join_modules(page->arena, page->modules);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n", out);
    put_policy(page, script, out);
    fputs("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          out);
    put_title(page->title, out);
    for (const char *const *style = page->styles; *style; style++)
        fprintf(out, "<style>\n%s</style>\n", web_file(page->arena, *style));
    fprintf(out, "</head>\n<body>\n%s", web_file(page->arena, page->body));
    fputs(page->annex ? web_file(page->arena, page->annex) : "", out);
    fputs("<script type=\"application/json\" id=\"data\">", out);
    data_dump(page->data, out);
    fputs("</script>\n", out);
    vec_each (const char *const, library, &page->libraries)
        put_script(*library, out);
    put_script(script, out);
    fputs("</body>\n</html>\n", out);
}
