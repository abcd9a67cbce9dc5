#include "service/calls.h"

#include "api/plan.h"
#include "api/tool_headers.h"
#include "service/http/query.h"
#include "service/jobs/files.h"

static bool read_parameter(void *request, Str name, Str value, Reply *problem)
{
    return request_set_parameter(request, name, value, problem);
}

static Call *begin_call(Exchange *exchange)
{
    Call *call = exchange->state;
    /* Only the exact type counts: many clients list JSON among others by default. */
    call->form = header_is(exchange->headers.accept, MEDIA_TYPE_JSON) ? RESULT_JSON : RESULT_RAW;
    call->request.team = exchange->caller.team;
    return call;
}

void call_release(Exchange *exchange)
{
    Call *call = exchange->state;
    request_release(&call->request);
    outcome_release(&call->waiter.outcome);
}

static bool complete_request(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = exchange->state;
    return request_complete(&call->request, &service->image.fingerprint, &call->key,
                            &exchange->reply);
}

/* A result that needed no tool has the request's own key. */
static void name_tools(Exchange *exchange)
{
    Service *service = exchange->user;
    Call *call = exchange->state;
    if (digest_equal(&call->key, &call->waiter.outcome.key))
        return;
    call->tools = catalog_tools_of(&service->catalog, &call->key, &call->waiter.outcome.key);
    exchange_add_header(exchange, FLANG_RELEASE_HEADER, call->tools.flang);
    if (*call->tools.ptxas)
        exchange_add_header(exchange, PTXAS_RELEASE_HEADER, call->tools.ptxas);
}

static void reply_with_outcome(Exchange *exchange)
{
    const Call *call = exchange->state;
    const Outcome *outcome = &call->waiter.outcome;
    if (outcome->result) {
        KeyKind kind = call->is_of_version_1 ? KEY_TEXT : key_kind(&outcome->key);
        exchange->reply =
            result_reply(outcome->result, &outcome->key, kind, outcome->cache, call->form);
        name_tools(exchange);
    } else {
        exchange->reply = reply_copy(&outcome->problem);
        exchange->reply.cache = CACHE_STATE_MISS;
    }
}

/* A raw reply copies nothing. */
static void answer_outcome(Exchange *exchange)
{
    const Call *call = exchange->state;
    const Blob *result = call->waiter.outcome.result;
    exchange_work(exchange, result && call->form == RESULT_JSON ? result->size : 0,
                  reply_with_outcome);
}

static bool is_callers(const Exchange *exchange, Team team)
{
    return team_equal(team, exchange->caller.team);
}

/* Answers from the cache, or goes on with the call's `on_miss`. */
static void consult_cache(Exchange *exchange)
{
    Service *service = exchange->user;
    Call *call = exchange->state;
    bool takes_zstd = call->form == RESULT_RAW && exchange->accepted == CODING_ZSTD;
    Lookup found = {.is_larger = true};
    if (exchange->is_in_pool || service->catalog.has_looked || !key_lacks_toolchain(&call->key))
        found = (exchange->route.operation == OPERATION_GET_RESULT ? catalog_find_recent
                                                                   : catalog_find)(
            &service->catalog, &call->key, takes_zstd ? CACHE_ZSTD : CACHE_PLAIN,
            exchange->is_in_pool ? SIZE_MAX : EXCHANGE_LIGHT_WORK);
    if (found.value &&
        !is_callers(exchange, found.is_of_version_1 ? (Team){0} : key_team(&found.key))) {
        blob_release(found.value);
        found.value = NULL;
    }
    if (found.value) {
        service->hits++;
        call->is_of_version_1 = found.is_of_version_1;
        call->form = takes_zstd ? RESULT_ZSTD : call->form;
        call->waiter.outcome =
            (Outcome){.result = found.value, .key = found.key, .cache = CACHE_STATE_HIT};
        answer_outcome(exchange);
    } else if (found.is_larger) {
        exchange_work(exchange, EXCHANGE_HEAVY_WORK, consult_cache);
    } else {
        call->on_miss(exchange);
    }
}

static void find_or(Exchange *exchange, Step *on_miss)
{
    ((Call *)exchange->state)->on_miss = on_miss;
    consult_cache(exchange);
}

static void answer_not_found(Exchange *exchange)
{
    ((Service *)exchange->user)->misses++;
    exchange->reply =
        reply_problem(HTTP_NOT_FOUND, "the cache holds no such result; post the IR to /v1/compile");
    exchange->reply.cache = CACHE_STATE_MISS;
}

/* The digest is there for a load balancer to hash on. */
static void answer_accepted(Exchange *exchange)
{
    Call *call = exchange->state;
    DigestText key = digest_text(&call->key);
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "key", key.text);
    cJSON_AddStringToObject(body, "state", "running");
    if (call->request.has_digest) {
        snprintf(call->location, sizeof call->location, "/v1/results/%s?sha256=%s", key.text,
                 digest_text(&call->request.digest).text);
        cJSON_AddStringToObject(body, "location", call->location);
        exchange_add_header(exchange, MHD_HTTP_HEADER_LOCATION, call->location);
        exchange_add_header(exchange, MHD_HTTP_HEADER_PREFERENCE_APPLIED, "respond-async");
    }
    exchange->reply = reply_json(body);
    exchange->reply.cache = CACHE_STATE_MISS;
    if (exchange->reply.status == HTTP_OK)
        exchange->reply.status = HTTP_ACCEPTED;
}

static void poll_job(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = exchange->state;
    JobState state = is_callers(exchange, key_team(&call->key))
                         ? jobs_poll(service->jobs, &call->key, &call->waiter.outcome)
                         : JOB_UNKNOWN;
    if (state == JOB_IN_FLIGHT)
        answer_accepted(exchange);
    else if (state == JOB_ENDED)
        answer_outcome(exchange);
    else
        find_or(exchange, answer_not_found); /* it may have landed since the first look */
}

bool call_begin_get_result(Exchange *exchange)
{
    return digest_parse(str_from(exchange->route.argument), &begin_call(exchange)->key) ||
           REFUSE(&exchange->reply, HTTP_BAD_REQUEST,
                  "a key is 64 hexadecimal digits: the ETag without its quotes");
}

void call_get_result(Exchange *exchange)
{
    find_or(exchange, poll_job);
}

void call_delete_job(Exchange *exchange)
{
    const Service *service = exchange->user;
    const Call *call = exchange->state;
    exchange->reply =
        is_callers(exchange, key_team(&call->key)) &&
                jobs_delete(service->jobs, &call->key, exchange->caller.client)
            ? (Reply){.status = HTTP_NO_CONTENT}
            : reply_problem(HTTP_NOT_FOUND, "this client has no such job waiting or running");
}

bool call_begin_look_up(Exchange *exchange)
{
    Call *call = begin_call(exchange);
    if (!query_read(exchange, read_parameter, &call->request))
        return false;
    if (!call->request.has_digest)
        return REFUSE(&exchange->reply, HTTP_BAD_REQUEST,
                      "GET looks a result up by the 'sha256' of its IR; to compile, POST the IR");
    return complete_request(exchange);
}

void call_look_up(Exchange *exchange)
{
    find_or(exchange, answer_not_found);
}

bool call_begin_plan(Exchange *exchange)
{
    Call *call = begin_call(exchange);
    return query_read(exchange, read_parameter, &call->request) &&
           request_choose_passes(&call->request, &exchange->reply);
}

static void write_plan(Exchange *exchange)
{
    Service *service = exchange->user;
    const Call *call = exchange->state;
    ToolchainInfo toolchains[BUILDERS_MAX_TOOLCHAINS];
    size_t count =
        request_needs_arch(&call->request) ? catalog_toolchains(&service->catalog, toolchains) : 0;
    exchange->reply = plan_reply(&call->request, toolchains, count);
}

void call_plan(Exchange *exchange)
{
    const Service *service = exchange->user;
    exchange_work(exchange, service->catalog.has_looked ? 0 : EXCHANGE_HEAVY_WORK, write_plan);
}

/* Any other type is IR: `curl --data-binary` labels its body as a form. */
bool call_begin_compile(Exchange *exchange)
{
    Call *call = begin_call(exchange);
    if (header_is(exchange->headers.content_type, "multipart/form-data"))
        return REFUSE(&exchange->reply, HTTP_UNSUPPORTED_TYPE,
                      "send the IR as the whole body; with curl, use --data-binary @FILE, not -F");
    call->has_json_body = header_is(exchange->headers.content_type, MEDIA_TYPE_JSON);
    if (call->has_json_body)
        call->form = RESULT_JSON;
    return query_read(exchange, read_parameter, &call->request) &&
           exchange_accept_body(exchange, !call->has_json_body);
}

/* Moves the body into the request. Its charge to the budget stays with the upload. */
static bool read_source(Exchange *exchange)
{
    Call *call = exchange->state;
    Blob *body = exchange->upload.body;
    exchange->upload.body = NULL;
    if (!call->has_json_body)
        return request_set_source(&call->request, body, hasher_finish(&exchange->upload.hasher),
                                  &exchange->reply);

    if (blob_append(body, STR("\0")))
        request_read_json(&call->request, (Str){body->data, body->size - 1}, &exchange->reply);
    else
        exchange->reply = reply_out_of_memory();
    blob_release(body);
    return !exchange->reply.status;
}

/* A job may outlive its exchange, so it takes over the request and its charge. */
static Submission take_submission(Exchange *exchange)
{
    Call *call = exchange->state;
    Submission submission = {call->key, call->request, exchange->caller.client,
                             exchange->upload.charge};
    call->request = (CompileRequest){.has_digest = true, .digest = call->request.digest};
    exchange->upload.charge.size = 0;
    return submission;
}

static void wake(void *exchange)
{
    exchange_wake(exchange);
}

static void submit_and_wait(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = exchange->state;
    Submission submission = take_submission(exchange);
    jobs_submit(service->jobs, &submission, &call->waiter);
}

static void stop_waiting(Exchange *exchange)
{
    jobs_leave(((Service *)exchange->user)->jobs, &((Call *)exchange->state)->waiter);
}

static void submit_job(Exchange *exchange)
{
    Service *service = exchange->user;
    if (header_weight(exchange->headers.prefer, "respond-async") <= 0) {
        ((Call *)exchange->state)->waiter = (Waiter){.wake = wake, .user = exchange};
        exchange->on_leave = stop_waiting;
        exchange_wait(exchange, submit_and_wait, answer_outcome);
        return;
    }
    Submission submission = take_submission(exchange);
    if (jobs_submit_detached(service->jobs, &submission, &exchange->reply))
        answer_accepted(exchange);
}

static bool compiles_source(Catalog *catalog)
{
    ToolchainInfo list[BUILDERS_MAX_TOOLCHAINS];
    for (size_t count = catalog_toolchains(catalog, list); count--;)
        if (list[count].compiles_source)
            return true;
    return false;
}

/* A service that cannot do the job says so before it asks for the files. */
static void gather_files(Exchange *exchange)
{
    Service *service = exchange->user;
    CompileRequest *request = &((Call *)exchange->state)->request;
    if (!compiles_source(&service->catalog)) {
        exchange->reply = reply_problem(HTTP_UNAVAILABLE, "the service has no flang to run");
    } else if (files_gather(&service->catalog, request, &exchange->reply)) {
        if (charge_add(&exchange->upload.charge, request->files->size))
            submit_job(exchange);
        else
            exchange->reply = reply_problem(HTTP_UNAVAILABLE, "the server holds too many files");
    }
}

static void start_job(Exchange *exchange)
{
    Service *service = exchange->user;
    service->misses++;
    if (!exchange_require(exchange, ACCESS_WRITE))
        return;
    if (((Call *)exchange->state)->request.language == LANGUAGE_JOB)
        exchange_work(exchange, EXCHANGE_HEAVY_WORK, gather_files);
    else
        submit_job(exchange);
}

static void read_and_find(Exchange *exchange)
{
    if (read_source(exchange) && complete_request(exchange))
        find_or(exchange, start_job);
}

/* Raw IR has been hashed on its way in. */
void call_compile(Exchange *exchange)
{
    const Call *call = exchange->state;
    exchange_work(exchange, call->has_json_body ? exchange->upload.body->size : 0, read_and_find);
}
