#include "support.h"

#include "front/xml_parse.h"
#include "front/xslt.h"

#include <libxslt/xsltutils.h>
#include <string.h>

static void ignore(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

static const char *faults_of(struct fixture *fixture, const char *stylesheet)
{
    xmlDoc *source = xml_parse(fixture->arena, "model.mxl", "<a/>", strlen("<a/>"), fixture->diag);
    assert_null(xslt_prepare(fixture->arena, stylesheet, source, fixture->diag));
    return take_reports(fixture);
}

static void a_faulty_stylesheet_of_ours_is_not_blamed_on_memory(void **state)
{
    xsltSetGenericErrorFunc(NULL, ignore);
    assert_contains(faults_of(*state, "schemas/dxl.xsd"), "does not compile as XSLT");
    assert_contains(faults_of(*state, "xslt/none.xsl"), "is missing");
    assert_contains(faults_of(*state, "exporters/html/web/live.css"),
                    "is not well-formed: Start tag expected");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_faulty_stylesheet_of_ours_is_not_blamed_on_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
