/* Reading the fields of JSON that another process wrote. The object may be NULL. */
#pragma once

#include <cJSON.h>
#include <stdint.h>

static inline const cJSON *json_field(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* "" for one that is missing. */
static inline const char *json_text_field(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(json_field(object, name));
    return text ? text : "";
}

/* 0 for one that is missing or out of range. */
static inline uint32_t json_number_field(const cJSON *object, const char *name)
{
    double number = cJSON_GetNumberValue(json_field(object, name));
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}
