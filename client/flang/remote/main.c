/* acckiln-remote has the service at ACCKILN_URL compile, with the query parameters NAME=VALUE:
 *
 *     acckiln-remote [--warnings|--remarks] NAME=VALUE... <IR 1<>RESULT
 *     acckiln-remote --job [--warnings|--remarks] NAME=VALUE... -- FLANG'S ARGUMENTS
 *
 * The status is 0, EX_DATAERR if the IR does not compile, or EX_UNAVAILABLE if the service is of no
 * use now. A job gives EX_TEMPFAIL if the service may still do its passes. Any other status counts
 * as EX_UNAVAILABLE. Errors are always printed; each option adds a lower severity.
 *
 * The service's answer stands in for a local compilation, so it counts only if this machine would
 * have given the same one. The reply's headers tell, and that costs no request.
 *
 * This is a program of its own so that no fault in it fails a build, and so that compilations
 * without the service load none of its libraries. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "client/flang/remote/job.h"
#include "client/flang/remote/own_tools.h"
#include "client/flang/remote/verdict.h"
#include "toolchain/json_fields.h"

static int write_result(Str result)
{
    return fwrite(result.data, 1, result.size, stdout) == result.size && fflush(stdout) == 0
               ? EXIT_SUCCESS
               : give_up(strerror(errno));
}

static int conclude(const Connection *connection, Str ir, bool wants_remarks)
{
    const char *fault = reply_fault(connection);
    if (fault || (fault = other_tools(connection, own_flang_release(ir))))
        return give_up(fault);
    bool is_result = connection->status == 200;
    if (is_result && !connection->wants_json)
        return write_result(connection->body);

    cJSON *reply = parse_reply(connection);
    const cJSON *diagnostics = json_field(reply, "diagnostics");
    const char *output = is_result ? cJSON_GetStringValue(json_field(reply, "output")) : NULL;
    int status;
    if (output && (status = write_result(str_from(output))) == EXIT_SUCCESS)
        print_diagnostics(diagnostics, wants_remarks);
    else if (connection->status == 422 && print_diagnostics(diagnostics, wants_remarks))
        status = EX_DATAERR;
    else if (!output)
        status = give_up(is_result ? "the reply holds no result" : reply_summary(connection));
    cJSON_Delete(reply);
    return status;
}

static int compile_ir(Connection *connection, bool wants_remarks)
{
    Str ir;
    if (!map_file(STDIN_FILENO, &ir))
        die("the standard input is not a file");
    connection_ask(connection, ir);
    return conclude(connection, ir, wants_remarks);
}

static bool take_word(char ***words, const char *word)
{
    bool is_next = **words && strcmp(**words, word) == 0;
    *words += is_next;
    return is_next;
}

int main(int argc, char **argv)
{
    char **words = argv + 1;
    if (argc < 2 || !variable("ACCKILN_URL"))
        die("acckiln-remote is for acckiln-flang to run, with ACCKILN_URL set");
    bool is_job = take_word(&words, "--job"), wants_remarks = take_word(&words, "--remarks");
    bool wants_warnings = take_word(&words, "--warnings") || wants_remarks;
    /* The warnings for IR come only in a JSON reply. */
    Connection connection = {words, wants_warnings && !is_job, .status = 0};
    while (*words && strcmp(*words, "--") != 0)
        words++;
    if (*words)
        *words++ = NULL;
    /* Waiting for a service that is busy or has no node takes longer than doing the work. */
    connection.takes_refusal = is_job || can_build_here(connection.parameters);
    int status = is_job ? compile_job(&connection, (const char *const *)words, wants_remarks)
                        : compile_ir(&connection, wants_remarks);
    connection_close(&connection);
    return status;
}
