/* Holds openapi.json to the route table, the parameters and the server's real replies. */
#include "api/request.h"
#include "api/routes.h"
#include "tests/service/client.h"
#include "toolchain/json_fields.h"

static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const cJSON *follow(const cJSON *root, const char *reference)
{
    const cJSON *node = root;
    for (char *rest = text_of("%s", reference + strlen("#/")), *step; (step = strsep(&rest, "/"));)
        node = member(node, step);
    if (!node)
        test_fail(__FILE__, __LINE__, "%s leads nowhere", reference);
    return node;
}

static const cJSON *resolved(const cJSON *root, const cJSON *node)
{
    return member(node, "$ref") ? follow(root, json_text_field(node, "$ref")) : node;
}

static void check_references(const cJSON *root, const cJSON *node)
{
    resolved(root, node);
    for (const cJSON *child = node->child; child; child = child->next)
        check_references(root, child);
}

/* One whose "security" is empty must answer without a token, and the others must not. */
static void check_operation(Server server, const char *path, const char *method, bool exists,
                            const cJSON *operation)
{
    if (exists != (operation != NULL))
        test_fail(__FILE__, __LINE__, "the table and the description differ on %s %s", method,
                  path);
    const char *target = text_of("%.*s", (int)strcspn(path, "{"), path);
    long status = http(server, (Request){target, .method = method}).status;
    CHECK_EQUAL(status == 405, !exists);
    CHECK_EQUAL(status == 401, exists && !member(operation, "security"));
}

static void it_has_the_routes_of_the_table_and_no_other(void)
{
    write_file("tokens", STR("token"));
    Server server = server_start(WORDS("--tokens-file=tokens"));
    cJSON *root = cJSON_Parse(get(server, "/openapi.json").body.data);
    CHECK(root);
    check_references(root, root);
    CHECK(strcmp(json_at(get(server, "/openapi.json"), "servers/0/url"), "/") == 0);
    const cJSON *paths = member(root, "paths");
    int count = 0;
    for (const Route *route = service_routes; route->path; route++, count++) {
        const cJSON *path = member(paths, route->path);
        check_operation(server, route->path, "GET", route->get, member(path, "get"));
        check_operation(server, route->path, "POST", route->post, member(path, "post"));
        check_operation(server, route->path, "DELETE", route->delete, member(path, "delete"));
        CHECK_EQUAL(cJSON_GetArraySize(path), !!route->get + !!route->post + !!route->delete);
    }
    CHECK_EQUAL(cJSON_GetArraySize(paths), count);
    cJSON_Delete(root);
    server_stop(server);
}

static void it_has_every_parameter_in_each_place(void)
{
    cJSON *root = cJSON_Parse(service_description.data);
    const char *fields = "";
    for (size_t i = 0; request_field_name(i); i++)
        fields = text_of("%s %s", fields, request_field_name(i));

    const cJSON *compile = member(member(root, "paths"), "/v1/compile");
    for (const cJSON *operation = compile->child; operation; operation = operation->next) {
        const char *names = "";
        for (const cJSON *item = member(operation, "parameters")->child; item; item = item->next)
            if (strcmp(json_text_field(resolved(root, item), "in"), "query") == 0)
                names = text_of("%s %s", names, json_text_field(resolved(root, item), "name"));
        CHECK(strcmp(names, fields) == 0);
    }
    const cJSON *properties = follow(root, "#/components/schemas/Request/properties");
    const char *names = "";
    for (const cJSON *item = properties->child; item; item = item->next)
        names = text_of("%s %s", names, item->string);
    CHECK(strcmp(names, text_of(" ir%s", fields)) == 0);

    cJSON *artifacts = cJSON_CreateStringArray(artifact_names, ARTIFACT_COUNT);
    CHECK(cJSON_Compare(artifacts, member(member(properties, "emit"), "enum"), true));
    cJSON_Delete(artifacts);
    cJSON_Delete(root);
}

static void check_shape(const cJSON *root, const char *name, const char *json)
{
    const cJSON *schema = follow(root, text_of("#/components/schemas/%s", name));
    cJSON *value = cJSON_Parse(json);
    CHECK(value);
    for (const cJSON *field = member(schema, "required")->child; field; field = field->next)
        CHECK(member(value, field->valuestring));
    for (const cJSON *field = value->child; field; field = field->next)
        CHECK(member(member(schema, "properties"), field->string));
    cJSON_Delete(value);
}

static void real_replies_have_the_described_fields(void)
{
    Server server = server_start(NULL);
    cJSON *root = cJSON_Parse(service_description.data);
    Response problem = post(server, "", STR("nonsense"));
    check_shape(root, "Problem", problem.body.data);
    check_shape(root, "Diagnostic", json_at(problem, "diagnostics/0"));
    check_shape(root, "Result", post_json(server, "{\"ir\": \"module {}\"}").body.data);
    Response plan = get(server, "/v1/plan?pipeline=host");
    check_shape(root, "Plan", plan.body.data);
    check_shape(root, "Step", json_at(plan, "steps/0"));
    check_shape(root, "Info", get(server, "/v1/info").body.data);
    cJSON_Delete(root);
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(it_has_the_routes_of_the_table_and_no_other),
        TEST(it_has_every_parameter_in_each_place),
        TEST(real_replies_have_the_described_fields),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
