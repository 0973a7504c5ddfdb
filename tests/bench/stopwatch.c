/* Runs a model through rube.h, and prints the CPU seconds of its start-up and of its run, the peak
 * memory in bytes, and one statistic. Start-up lasts until the events of time 0 are done.
 * With replications and jobs it conducts a study, whose run includes compiling the model.
 * The C compiler's time for --native is told apart. A warning is then a failure, since that is how
 * the library says that it has fallen back to the VM. */
#include <rube.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static double compiler_seconds(void)
{
    struct rusage children;
    if (getrusage(RUSAGE_CHILDREN, &children) != 0)
        return NAN;
    return (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           1e-6 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec);
}

static double wall_seconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* getrusage would count the memory of the process that started this one. */
static double peak_bytes(void)
{
    static const char key[] = "VmHWM:";
    double kilobytes = NAN;
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kilobytes = strtod(line + strlen(key), NULL);
    if (status)
        fclose(status);
    return 1024 * kilobytes;
}

static bool time_run(rube_run *run, const char *statistic, rube_diagnostics *diagnostics)
{
    if (!rube_run_advance(run, 0, diagnostics))
        return false;
    double started = cpu_seconds();
    if (!rube_run_finish(run, diagnostics))
        return false;
    double finished = cpu_seconds();
    rube_results *results = rube_results_new(run, diagnostics);
    if (!results)
        return false;
    printf("startup %.6f compiler %.6f run %.6f memory %.0f value %.17g\n", started,
           compiler_seconds(), finished - started, peak_bytes(),
           rube_results_get(results, statistic));
    rube_results_free(results);
    return true;
}

static bool time_one(const rube_model *model, const rube_options *options, const char *statistic,
                     rube_diagnostics *diagnostics)
{
    rube_program *program = rube_compile(model, options, diagnostics);
    rube_run *run =
        program ? rube_run_new(program, rube_program_seed(program), 0, diagnostics) : NULL;
    bool done = run && time_run(run, statistic, diagnostics);
    rube_run_free(run);
    rube_program_free(program);
    return done;
}

static bool time_study(const rube_model *model, const rube_options *options, const char *statistic,
                       const char *replications, const char *jobs, rube_diagnostics *diagnostics)
{
    double started = cpu_seconds(), began = wall_seconds();
    rube_study *study = rube_study_new(model, options, diagnostics);
    bool done = study && rube_study_set(study, "replications", replications, diagnostics) &&
                rube_study_set(study, "jobs", jobs, diagnostics) &&
                rube_study_conduct(study, diagnostics) && !rube_study_get(study)->failures;
    if (done)
        printf("startup %.6f run %.6f wall %.6f memory %.0f value %.17g\n", started,
               cpu_seconds() - started, wall_seconds() - began, peak_bytes(),
               rube_results_get(rube_study_results(study, 0), statistic));
    rube_study_free(study);
    return done;
}

int main(int argc, char **argv)
{
    bool native = argc > 1 && strcmp(argv[1], "--native") == 0;
    argc -= native, argv += native;
    if (argc != 3 && argc != 5) {
        fputs("usage: stopwatch [--native] MODEL STATISTIC [REPLICATIONS JOBS]\n", stderr);
        return 2;
    }
    rube_diagnostics *diagnostics = rube_diagnostics_new();
    rube_options *options = rube_options_new();
    if (!diagnostics || !options)
        return 2;
    rube_options_native(options, native);
    rube_model *model = rube_model_read(argv[1], diagnostics);
    bool done =
        model && (argc == 3 ? time_one(model, options, argv[2], diagnostics)
                            : time_study(model, options, argv[2], argv[3], argv[4], diagnostics));
    for (size_t i = 0; i < rube_diagnostics_count(diagnostics); i++) {
        const rube_diagnostic *diagnostic = rube_diagnostics_get(diagnostics, i);
        fprintf(stderr, "%s:%u: %s\n", argv[1], diagnostic->line, diagnostic->message);
        done &= !native;
    }
    rube_model_free(model);
    rube_options_free(options);
    rube_diagnostics_free(diagnostics);
    return done ? 0 : 1;
}
