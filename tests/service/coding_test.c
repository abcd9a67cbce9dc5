/* Compression both ways, conditional requests, and inputs that are small to send and huge to take.
 */
#include <sys/socket.h>
#include <zlib.h>
#include <zstd.h>

#include "tests/service/client.h"

enum {
    MEBIBYTE = 1 << 20,
#ifdef __SANITIZE_THREAD__
    MEMORY_CAP_KIB = 512 << 10, /* the sanitizer shadows each byte several times */
#else
    MEMORY_CAP_KIB = 64 << 10, /* on the server's growth; its limit on a body is four times that */
#endif
};

static const char *const codings[] = {"gzip", "zstd"};

static Str gzipped(Str text)
{
    gzFile file = gzopen("body.gz", "wb");
    CHECK(file && gzwrite(file, text.data, (unsigned)text.size) == (int)text.size);
    CHECK_EQUAL(gzclose(file), Z_OK);
    return read_file("body.gz");
}

static Str compressed(const char *coding, Str text)
{
    if (strcmp(coding, "gzip") == 0)
        return gzipped(text);
    size_t room = ZSTD_compressBound(text.size);
    char *frame = test_alloc(room);
    return (Str){frame, ZSTD_compress(frame, room, text.data, text.size, 1)};
}

static Str joined(Str first, Str second, size_t repeats)
{
    char *all = test_alloc(first.size + repeats * second.size + 1);
    char *end = mempcpy(all, first.data, first.size);
    while (repeats--)
        end = mempcpy(end, second.data, second.size);
    return str_between(all, end);
}

static Response post_coded(Server server, const char *coding, const char *query, Str body)
{
    return http(server, (Request){text_of("/v1/compile?%s", query), body,
                                  .headers = WORDS(text_of("Content-Encoding: %s", coding))});
}

static void a_compressed_upload_is_the_same_request(void)
{
    /* Inflated by an HTTP thread, by the pool, and twice because it holds more than seemed likely.
     */
    const Str modules[] = {module_of(1, 20), module_of(1, 8000),
                           joined(module_of(2, 1), STR("// a comment\n"), 100000)};
    Server server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        Str ir = modules[i], head = {ir.data, 50}, tail = {ir.data + 50, ir.size - 50};
        const char *query = text_of("sha256=%s", digest_hex(ir));
        Response plain = post(server, "", ir);
        for (const char *const *coding = codings; coding < codings + COUNT_OF(codings); coding++) {
            CHECK_RESULT(post_coded(server, *coding, query, compressed(*coding, ir)), "HIT",
                         plain.body.data);
            Str two_members = joined(compressed(*coding, head), compressed(*coding, tail), 1);
            CHECK_RESULT(post_coded(server, *coding, query, two_members), "HIT", "");
        }
    }
    Request json = {"/v1/compile", gzipped(STR("{\"ir\": \"module {}\"}")),
                    .headers = WORDS("Content-Type: application/json", "Content-Encoding: GZIP")};
    CHECK_RESULT(http(server, json), "MISS", "\"output\":\"module {\\n");
    CHECK_EQUAL(metric(server, "http_upload_bytes"), 0);
    server_stop(server);
}

static void a_damaged_upload_is_explained(void)
{
    Server server = server_start(NULL);
    Str ir = module_of(1, 100);
    for (const char *const *coding = codings; coding < codings + COUNT_OF(codings); coding++) {
        Str whole = compressed(*coding, ir);
        CHECK_PROBLEM(post_coded(server, *coding, "", ir), 400, "not in that format");
        CHECK_PROBLEM(post_coded(server, *coding, "", STR("")), 400, "not in that format");
        CHECK_PROBLEM(post_coded(server, *coding, "", (Str){whole.data, whole.size - 1}), 400,
                      "cut short");
        CHECK_PROBLEM(post_coded(server, *coding, "", joined(whole, STR("trailing junk"), 1)), 400,
                      "damaged");
    }
    CHECK_PROBLEM(post_coded(server, "gzip, zstd", "", ir), 415, "gzip or zstd");
    CHECK_EQUAL(job_count(server, "started"), 0);
    server_stop(server);
}

/* As `zstd --long=31` writes a pipe: the frame has no size, and asks for a window of 2 GiB. */
static void the_largest_window_is_taken(void)
{
    Str ir = module_of(1, 10000);
    ZSTD_outBuffer frame = {test_alloc(ir.size), ir.size, 0};
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, 0);
    ZSTD_compressStream(context, &frame, &(ZSTD_inBuffer){ir.data, ir.size, 0});
    CHECK_EQUAL(ZSTD_endStream(context, &frame), 0);
    ZSTD_freeCCtx(context);
    ((unsigned char *)frame.dst)[5] = (31 - 10) << 3; /* the window's descriptor */
    Server server = server_start(NULL);
    CHECK_RESULT(post_coded(server, "zstd", "", (Str){frame.dst, frame.pos}), "MISS", "@f10000(");
    server_stop(server);
}

static void the_limit_on_a_body_counts_inflated_bytes(void)
{
    Str fits = module_of(1, 100), larger = joined(fits, STR("\n"), 1);
    Server server = server_start(WORDS(text_of("--max-body=%zu", fits.size)));
    for (const char *const *coding = codings; coding < codings + COUNT_OF(codings); coding++) {
        CHECK_RESULT(post_coded(server, *coding, "", compressed(*coding, fits)), "", "@f100");
        CHECK_PROBLEM(post_coded(server, *coding, "", compressed(*coding, larger)), 413,
                      "inflated body is larger");
    }
    server_stop(server);
}

static void huge_inputs_are_refused_in_little_memory(void)
{
    Server server = server_start(WORDS("--job-memory=64M"));
    long before = status_number(server.process, "\nVmHWM:");
    Str spaces = joined(STR(""), STR(" "), MEBIBYTE);
    for (const char *const *coding = codings; coding < codings + COUNT_OF(codings); coding++) {
        Str ten_gibibytes = joined(STR(""), compressed(*coding, spaces), 10 << 10);
        CHECK_PROBLEM(post_coded(server, *coding, "", ten_gibibytes), 413, "--max-body");
    }

    int socket = raw_connect(server);
    CHECK(raw_send(socket, STR("POST /v1/compile HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n")));
    CHECK_PROBLEM(raw_receive(socket), 413, "--max-body");
    close(socket);

    Str nest = joined(joined(STR(""), STR("module {\n"), 200000), STR("}\n"), 200000);
    CHECK_PROBLEM(post(server, "", nest), 422, "nest");
    CHECK(status_number(server.process, "\nVmHWM:") - before < MEMORY_CAP_KIB);
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
}

static void replies_are_compressed_as_the_client_asks(void)
{
    static const char *const choices[][2] = {
        {"gzip", "gzip"},           {"gzip, zstd", "zstd"}, {"zstd;q=0.5, GZIP", "gzip"},
        {"zstd; q=0, deflate", ""}, {"identity", ""},
    };
    Server server = server_start(NULL);
    for (int count = 100; count <= 10000; count *= 100) {
        for (int i = 0; i < (int)COUNT_OF(choices); i++) {
            Request request = {"/v1/compile", module_of(i, count),
                               .accept_encoding = choices[i][0]};
            Response miss = http(server, request), hit = http(server, request);
            Response plain = post(server, "", request.body);
            CHECK_RESULT(hit, "HIT", "");
            CHECK(str_equal(miss.body, plain.body) && str_equal(hit.body, plain.body));
            CHECK(strcmp(header(miss, "Content-Encoding"), choices[i][1]) == 0);
            CHECK(strcmp(header(hit, "Content-Encoding"), choices[i][1]) == 0);
            CHECK_CONTAINS(header(hit, "Vary"), "Accept-Encoding");

            request.headers = WORDS("Accept: application/json");
            CHECK(str_is(plain.body, json_at(http(server, request), "output")));
        }
    }
    server_stop(server);
}

static void a_client_that_has_the_result_gets_no_body(void)
{
    Server server = server_start(NULL);
    Str ir = module_of(1, 100);
    Response first = post(server, "", ir);
    const char *const *matching =
        WORDS(text_of("If-None-Match: \"other\", W/%s", header(first, "ETag")));
    const Request requests[] = {
        {"/v1/compile", ir, .headers = matching},
        {text_of("/v1/compile?sha256=%s", digest_hex(ir)), .headers = matching},
        {text_of("/v1/results/%s", key_of(first)), .headers = WORDS("If-None-Match: *")},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        Response response = http(server, requests[i]);
        CHECK(response.status == 304 && strcmp(key_of(response), key_of(first)) == 0);
    }
    CHECK_RESULT(http(server, (Request){"/v1/compile?generic", ir, .headers = matching}), "MISS",
                 "\"func.func\"");

    /* Nothing stands between that reply and the next. */
    int socket = raw_connect(server);
    char replies[4096] = "";
    CHECK(raw_send(socket, str_from(text_of("GET %s HTTP/1.1\r\nIf-None-Match: *\r\n\r\n"
                                            "GET /healthz HTTP/1.0\r\n\r\n",
                                            requests[2].target))));
    CHECK(recv(socket, replies, sizeof replies - 1, MSG_WAITALL) > 0);
    CHECK_CONTAINS(replies, "\r\n\r\nHTTP/1.1 200");
    close(socket);
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_compressed_upload_is_the_same_request),
        TEST(a_damaged_upload_is_explained),
        TEST(the_largest_window_is_taken),
        TEST(the_limit_on_a_body_counts_inflated_bytes),
        TEST(huge_inputs_are_refused_in_little_memory),
        TEST(replies_are_compressed_as_the_client_asks),
        TEST(a_client_that_has_the_result_gets_no_body),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
