/* The routes, their parameters and their errors. */
#include "tests/service/client.h"

#define JSON_IR "\"ir\": \"func.func @f() {\\n  return\\n}\\n\""

static const char orphan_loop[] =
    "func.func @count(%from: index, %to: index, %step: index) {\n"
    "  acc.loop control(%i : index) = (%from : index) to (%to : index) step (%step : index) {\n"
    "    acc.yield\n"
    "  } attributes {independent = [#acc.device_type<none>]}\n"
    "  return\n"
    "}\n";

static void the_pipeline_and_print_options_reach_the_core(void)
{
    Server server = server_start(NULL);
    Str ir = str_from(orphan_loop);
    CHECK_RESULT(post(server, "", ir), "MISS", "acc.loop control");
    CHECK_RESULT(post(server, "generic", ir), "MISS", "\"func.func\"");
    CHECK_RESULT(post(server, "debuginfo=true&filename=dir/count.mlir", ir), "MISS",
                 "dir/count.mlir");
    Response converted = post(server, "pipeline=host-fallback&emit=mlir", ir);
    CHECK_RESULT(converted, "MISS", "scf.for");
    CHECK(!strstr(converted.body.data, "acc."));
    server_stop(server);
}

static void json_and_raw_requests_give_one_result(void)
{
    Server server = server_start(NULL);
    Response raw = post(server, "pipeline=host&generic=1", STR("func.func @f() {\n  return\n}\n"));
    Response json =
        post_json(server, "\xef\xbb\xbf{\r\n" JSON_IR ", \"pipeline\": \"host\", \"generic\": true,"
                          "\"debuginfo\": false, \"filename\": null}\r\n");
    CHECK_RESULT(json, "HIT", "\"cached\":true");
    CHECK_CONTAINS(header(json, "Content-Type"), "application/json");
    CHECK(str_is(raw.body, json_at(json, "output")));
    CHECK(strcmp(json_at(json, "key"), key_of(raw)) == 0);
    CHECK(strcmp(json_at(json, "diagnostics"), "[]") == 0);

    Request mixed = {"/v1/compile?pipeline=host&generic", STR("{" JSON_IR "}"),
                     .headers = WORDS("Content-Type: Application/JSON; charset=utf-8")};
    CHECK_RESULT(http(server, mixed), "HIT", json.body.data);
    server_stop(server);
}

static void a_result_is_found_by_key_and_by_digest(void)
{
    Server server = server_start(NULL);
    Str ir = module_of(1, 1);
    const char *look_up = text_of("/v1/compile?pipeline=host&sha256=%s", digest_hex(ir));
    CHECK_PROBLEM(get(server, look_up), 404, "post the IR");
    Response first = post(server, text_of("pipeline=host&sha256=%s", digest_hex(ir)), ir);
    CHECK_RESULT(first, "MISS", "@f1");
    CHECK_RESULT(get(server, look_up), "HIT", first.body.data);
    CHECK_PROBLEM(get(server, text_of("%s&generic", look_up)), 404, "no such result");

    const char *by_key = text_of("/v1/results/%s", key_of(first));
    CHECK(str_equal(get(server, by_key).body, first.body));
    Response head = http(server, (Request){by_key, .method = "HEAD"});
    CHECK(head.status == 200 && head.body.size == 0 && strcmp(key_of(head), key_of(first)) == 0);
    CHECK(strcmp(header(head, "Content-Length"), text_of("%zu", first.body.size)) == 0);
    Response json = http(server, (Request){by_key, .headers = WORDS("Accept: application/json")});
    CHECK(str_is(first.body, json_at(json, "output")));

    CHECK_PROBLEM(get(server, text_of("/v1/results/%s", digest_hex(ir))), 404, "no such result");
    CHECK_PROBLEM(get(server, "/v1/results/abc"), 400, "64 hexadecimal digits");
    CHECK_PROBLEM(get(server, "/v1/compile"), 400, "sha256");
    CHECK_PROBLEM(post(server, text_of("sha256=%s", key_of(first)), ir), 400, digest_hex(ir));
    server_stop(server);
}

static void bad_ir_gets_located_diagnostics(void)
{
    Server server = server_start(NULL);
    Str ir = STR("func.func @f() -> i32 {\n  return %missing : i32 // caf\xe9\n}\n");
    Response response = post(server, "filename=a%22b%FF.mlir", ir);
    CHECK_PROBLEM(response, 422, "a\"b\xef\xbf\xbd.mlir:2:10: ");
    CHECK(strcmp(json_at(response, "diagnostics/0/severity"), "error") == 0);
    CHECK(strcmp(json_at(response, "diagnostics/0/file"), "a\"b\xef\xbf\xbd.mlir") == 0);
    CHECK(strcmp(json_at(response, "diagnostics/0/line"), "2") == 0);
    CHECK(strcmp(json_at(response, "diagnostics/0/column"), "10") == 0);
    CHECK_CONTAINS(json_at(response, "diagnostics/0/source_line"),
                   "  return %missing : i32 // caf\xef\xbf\xbd");
    CHECK_PROBLEM(post(server, "", ir), 422, "input.mlir:2:10: ");

    /* What `curl -d @file` makes of a file that starts with a comment. */
    CHECK_PROBLEM(post(server, "", STR("// a comment func.func @f() {  return}")), 422,
                  "--data-binary");
    /* And of one with a comment after its last symbol, as flang's blocks have. */
    CHECK_PROBLEM(post(server, "",
                       STR("module {  func.func @f(%x: i32) -> i32 {    cf.br ^bb1  ^bb1:  // "
                           "pred: ^bb0    return %x : i32  }}")),
                  422, "ends here; the body has no line end: with curl, use --data-binary");
    /* Fortran that starts with a comment would give an empty object. */
    static const char *const joined[] = {"! scalesubroutine fend",
                                         BYTE_ORDER_MARK "  ! scalesubroutine fend",
                                         "C     SCALE      SUBROUTINE F      END"};
    for (size_t i = 0; i < COUNT_OF(joined); i++)
        CHECK_PROBLEM(post(server, "lang=fortran&emit=obj", str_from(joined[i])), 400, "not -d");
    CHECK_PROBLEM(post(server, "", STR("module m\nend module\n")), 422, "add lang=fortran");
    CHECK_PROBLEM(post(server, "", STR("")), 400, "empty");
    CHECK_PROBLEM(post(server, "", STR("{\n  " JSON_IR "}")), 400, "Content-Type");
    server_stop(server);
}

static void files_that_are_not_ir_are_named(void)
{
    const struct {
        Str text;
        long status;
        const char *cause;
    } cases[] = {
        {STR("program main\n  print *, 1\nend program\n"), 422, "Fortran source"},
        {STR("module kinds\nend module\n"), 422, "'flang-22 -fc1"},
        {STR("ML\xefR\x0dMLIR22.1.8\0"), 422, "bytecode"},
        {STR("\xff\xfem\0o\0d\0"), 422, "UTF-16"},
        {STR("\x1f\x8b\x08\0\0"), 400, "Content-Encoding: gzip"},
        {STR("\x28\xb5\x2f\xfd\0"), 400, "Content-Encoding: zstd"},
        {STR("\xef\xbb\xbf{" JSON_IR "}"), 400, "this is JSON"},
        {STR("@saxpy.mlir"), 400, "--data-binary @FILE"},
        {STR("build/saxpy.mlir"), 400, "--data-binary @FILE"},
    };
    Server server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_PROBLEM(post(server, "", cases[i].text), cases[i].status, cases[i].cause);
    server_stop(server);
}

static void files_as_people_save_them_give_the_clean_result(void)
{
    Server server = server_start(NULL);
    Response clean = post(server, "", STR("func.func @f() {\n  return\n}\n"));
    Str saved = STR("\xef\xbb\xbf// caf\xc3\xa9\r\nfunc.func @f() {\r\n\treturn\r\n}");
    CHECK(str_equal(post(server, "", saved).body, clean.body));
    Response json = post_json(
        server, "{\"ir\": \"\\ufeff// caf\\u00e9\\r\\nfunc.func @f() {\\r\\n\\treturn\\r\\n}\"}");
    CHECK_RESULT(json, "HIT", "");
    CHECK(str_is(clean.body, json_at(json, "output")));
    server_stop(server);
}

static void bad_queries_are_explained(void)
{
    static const char *const cases[][2] = {
        {"pipeline=host-falback", "did you mean 'host-fallback'?"},
        {"pipeline=DEVICE", "did you mean 'device'?"},
        {"pipeline=%FF", "expected a pass"},
        {"pipeline=host%00,junk", "%00"},
        {"pipeline%00x=host", "%00"},
        {"pipeline", "needs a value"},
        {"pipelin=host", "did you mean 'pipeline'?"},
        {"colour=red", "unknown parameter 'colour'"},
        {"generic&generic=0", "given twice"},
        {"generic=maybe", "true or false"},
        {"emit=sass", "'emit' takes mlir, kernels, manifest, ptx, cubin or obj, not 'sass'"},
        {"emit=cubin", "needs one architecture"},
        {"emit=ptx&arch=sm_80,sm_90", "needs one architecture"},
        {"emit=cubin&arch=sm90", "unknown architecture 'sm90'; did you mean 'sm_90'?"},
        {"emit=cubin&arch=9.0", "did you mean 'sm_90'?"},
        {"emit=cubin&arch=", "unknown architecture ''"},
        {"emit=cubin&arch=hopper", "such as 'sm_90'"},
        {"emit=cubin&arch=compute_90", "use arch=sm_90"},
        {"emit=ptx&arch=emu", "has no PTX"},
        {"emit=cubin&arch=sm_80&arch=sm_90", "by commas"},
        {"pipeline=device&arch=sm_90", "add emit=cubin"},
        {"filename=", "1 to 4096 bytes"},
        {"sha256=abc", "64 hexadecimal digits"},
    };
    Server server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_PROBLEM(post(server, cases[i][0], module_of(1, 1)), 400, cases[i][1]);
    CHECK_EQUAL(job_count(server, "started"), 0);
    server_stop(server);
}

static void bad_json_is_explained(void)
{
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"{" JSON_IR, "ends too soon"},
        {"module {}", "bad syntax at byte 1, near 'module {}'"},
        {"{" JSON_IR "} junk", "bad syntax"},
        {"{\"ir\": \"module {}\\", "bad syntax"},
        {"\"module {}\"", "expected an object"},
        {"{\"ir\": \"module {}\\u0000 junk\"}", "\\u0000 at byte 18"},
        {"{\"ir\": \"module {}\\uZZZZ junk\"}", "four hexadecimal digits"},
        {"{\"ir\": \"module {} // \xff\"}", "UTF-8"},
        {"{\"ir\": [1, 1, 1]}", "one object"},
        {"{\"ir\": {\"ir\": 1}}", "one object"},
        {"{\"IR\": \"module {}\"}", "unknown field 'IR'"},
        {"{\"ir\": 1}", "'ir' takes a string"},
        {"{\"ir\": \"\"}", "empty"},
        {"{\"pipeline\": \"host\"}", "'ir' is missing"},
        {"{" JSON_IR "," JSON_IR "}", "given twice"},
        {"{" JSON_IR ", \"generic\": \"yes\"}", "true or false"},
        {"{" JSON_IR ", \"pipeline\": 1}", "takes a string"},
    };
    Server server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_PROBLEM(post_json(server, cases[i][0]), 400, cases[i][1]);

    const char *many = "{";
    for (int i = 0; i < 100; i++)
        many = text_of("%s\"a\":1,", many);
    CHECK_PROBLEM(post_json(server, many), 400, "too many fields");
    Request with_nul = {"/v1/compile", STR("{\"ir\": \"module {}\0\"}"), .headers = AS_JSON};
    CHECK_PROBLEM(http(server, with_nul), 400, "UTF-8");
    CHECK_RESULT(post_json(server, "{\"ir\": \"module {} // \\\\u0000 \\u00e9 \\\"[,\"}"), "MISS",
                 "module");
    server_stop(server);
}

static void other_routes_methods_and_encodings_are_refused(void)
{
    Server server = server_start(NULL);
    CHECK_PROBLEM(get(server, "/v1/compiler"), 404, "no route '/v1/compiler'");
    CHECK_PROBLEM(get(server, "/%FF%22"), 404, "no route");
    Response response = http(server, (Request){"/v1/compile", .method = "DELETE"});
    CHECK_PROBLEM(response, 405, "POST");
    CHECK(strcmp(header(response, "Allow"), "GET, HEAD, POST") == 0);

    Request request = {"/v1/compile", module_of(1, 1), .headers = WORDS("Content-Encoding: br")};
    CHECK_PROBLEM(http(server, request), 415, "Content-Encoding");
    request.headers = WORDS("Content-Type: multipart/form-data; boundary=x");
    CHECK_PROBLEM(http(server, request), 415, "--data-binary");
    server_stop(server);
}

static void a_file_that_lost_its_line_ends_is_not_compiled_in_part(void)
{
    Server server = server_start(NULL);
    CHECK_PROBLEM(post(server, "", STR("func.func private @a()// the nextfunc.func private @b()")),
                  400, "--data-binary");
    CHECK_RESULT(post(server, "", STR("func.func private @a() // calls @b\n")), "MISS", "@a");
    CHECK_RESULT(post(server, "", STR("module attributes {a.b = \"\\\"//@\"} {} // note")), "MISS",
                 "//@");
    server_stop(server);
}

static void info_describes_the_server(void)
{
    Server server = server_start(WORDS("--job-timeout=1500ms"));
    CHECK(str_is(get(server, "/healthz").body, "ok\n"));
    Response info = get(server, "/v1/info");
    CHECK(strcmp(json_at(info, "version"), ACCKILN_VERSION) == 0);
    CHECK(strcmp(json_at(info, "compiler"), digest_hex(read_file(WORKER_PROGRAM))) == 0);
    CHECK_CONTAINS(json_at(info, "presets"), "\"name\":\"host-fallback\"");
    CHECK_CONTAINS(json_at(info, "passes"), "\"name\":\"enable-host-fallback\"");
    CHECK(strcmp(json_at(info, "limits/max_body_bytes"), "268435456") == 0);
    CHECK(strcmp(json_at(info, "limits/job_timeout_seconds"), "1.5") == 0);
    server_stop(server);
}

static bool plan_says(Server server, const char *query, const char *field, const char *value)
{
    return strcmp(json_at(get(server, text_of("/v1/plan?%s", query)), field), value) == 0;
}

static void a_plan_tells_what_a_request_runs_and_needs(void)
{
    Server server = server_start(NULL);
    CHECK(plan_says(server, "pipeline=host", "steps/0/pass", "acc-repair-flang"));
    CHECK(plan_says(server, "pipeline=host", "steps/1/options/enable-host-fallback", "false"));
    CHECK(plan_says(server, "emit=obj", "pipeline",
                    json_at(get(server, "/v1/plan?pipeline=host-fallback"), "pipeline")));
    CHECK(plan_says(server, "pipeline=acc-lower-to-runtime", "needs_arch", "true"));
    CHECK(plan_says(server, "pipeline=offload&emit=kernels", "needs_arch", "false"));
    CHECK(
        plan_says(server, "pipeline=offload-livein-value-canonicalization", "needs_arch", "false"));
    CHECK_CONTAINS(json_at(get(server, "/v1/plan?emit=cubin"), "architectures"), "emu");
    CHECK(!strstr(json_at(get(server, "/v1/plan?emit=ptx"), "architectures"), "emu"));
    CHECK(plan_says(server, "lang=fortran", "takes_flags", "true"));
    CHECK(plan_says(server, "", "takes_flags", "false"));
    CHECK_PROBLEM(get(server, "/v1/plan?pipeline=hots"), 400, "did you mean 'host'");
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(the_pipeline_and_print_options_reach_the_core),
        TEST(json_and_raw_requests_give_one_result),
        TEST(a_result_is_found_by_key_and_by_digest),
        TEST(bad_ir_gets_located_diagnostics),
        TEST(files_that_are_not_ir_are_named),
        TEST(files_as_people_save_them_give_the_clean_result),
        TEST(bad_queries_are_explained),
        TEST(bad_json_is_explained),
        TEST(other_routes_methods_and_encodings_are_refused),
        TEST(a_file_that_lost_its_line_ends_is_not_compiled_in_part),
        TEST(info_describes_the_server),
        TEST(a_plan_tells_what_a_request_runs_and_needs),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
