#include "service/jobs/catalog.h"

#include <sys/param.h>

enum {
    RENEWAL_MILLISECONDS = 10 * 60 * 1000 /* keeps the note from being evicted */
};

#define NO_DIAGNOSTICS STR("\0[]")

static Digest note_key(void)
{
    return key_make((Team){0}, &STR("the tools of the nodes"), 1, KEY_BINARY, false);
}

static Str bytes_of(const Identities *identities)
{
    return (Str){(const char *)identities->items, identities->count * sizeof(KnownTools)};
}

void catalog_init(Catalog *catalog, Cache *cache, Builders *builders, bool has_nodes)
{
    *catalog = (Catalog){.cache = cache, .builders = builders, .has_nodes = has_nodes};
    Digest key = note_key();
    Blob *note = has_nodes ? cache_get(cache, &key) : NULL;
    if (note) {
        Identities *remembered = &catalog->remembered;
        remembered->count = MIN(note->size / sizeof(KnownTools), BUILDERS_MAX_TOOLCHAINS);
        memcpy(remembered->items, note->data, bytes_of(remembered).size);
    }
    blob_release(note);
    pthread_mutex_init(&catalog->lock, NULL);
    catalog->recent = catalog->remembered;
}

size_t catalog_toolchains(Catalog *catalog, ToolchainInfo list[static BUILDERS_MAX_TOOLCHAINS])
{
    size_t count = builders_toolchains(catalog->builders, list);
    if (!catalog->has_looked)
        catalog->has_looked = true;
    return count;
}

Identities catalog_identities(Catalog *catalog)
{
    ToolchainInfo list[BUILDERS_MAX_TOOLCHAINS];
    Identities identities = {.count = catalog_toolchains(catalog, list)};
    for (size_t i = 0; i < identities.count; i++) {
        KnownTools *tools = &identities.items[i];
        tools->identity = list[i].identity;
        memcpy(tools->flang, list[i].flang, sizeof tools->flang);
        memcpy(tools->ptxas, list[i].ptxas, sizeof tools->ptxas);
    }
    return identities.count ? identities : catalog->remembered;
}

static Identities recent_identities(Catalog *catalog)
{
    Identities all = catalog_identities(catalog);
    size_t current = all.count;
    pthread_mutex_lock(&catalog->lock);
    for (size_t i = 0; i < catalog->recent.count && all.count < BUILDERS_MAX_TOOLCHAINS; i++) {
        const KnownTools *tools = &catalog->recent.items[i];
        size_t same = 0;
        while (same < current && !digest_equal(&all.items[same].identity, &tools->identity))
            same++;
        if (same == current)
            all.items[all.count++] = *tools;
    }
    catalog->recent = all;
    pthread_mutex_unlock(&catalog->lock);
    return all;
}

static bool find_under(Catalog *catalog, Digest key, CacheForm form, size_t limit, Lookup *found)
{
    CacheNotes notes;
    Blob *value = cache_get_as(catalog->cache, &key, form, limit, &notes);
    *found = (Lookup){value, key, notes.is_larger, notes.is_of_version_1};
    return found->value || found->is_larger;
}

/* A module with no device code needs no tools, and is filed under the request's own key. */
static Lookup find_among(Catalog *catalog, Identities (*list)(Catalog *), const Digest *key,
                         CacheForm form, size_t limit)
{
    Lookup found;
    Identities identities;
    identities.count = 0;
    if (key_lacks_toolchain(key))
        identities = list(catalog);
    for (size_t i = 0; i < identities.count; i++)
        if (find_under(catalog, key_with_toolchain(key, &identities.items[i].identity), form, limit,
                       &found))
            return found;
    find_under(catalog, *key, form, limit, &found);
    return found;
}

Lookup catalog_find(Catalog *catalog, const Digest *key, CacheForm form, size_t limit)
{
    return find_among(catalog, catalog_identities, key, form, limit);
}

Lookup catalog_find_recent(Catalog *catalog, const Digest *key, CacheForm form, size_t limit)
{
    return find_among(catalog, recent_identities, key, form, limit);
}

static const KnownTools *find_maker(const Identities *identities, const Digest *key,
                                    const Digest *made)
{
    for (size_t i = 0; i < identities->count; i++) {
        Digest theirs = key_with_toolchain(key, &identities->items[i].identity);
        if (digest_equal(&theirs, made))
            return &identities->items[i];
    }
    return NULL;
}

KnownTools catalog_tools_of(Catalog *catalog, const Digest *key, const Digest *made)
{
    Identities identities = catalog_identities(catalog);
    const KnownTools *tools = find_maker(&identities, key, made);
    if (!tools) {
        identities = recent_identities(catalog);
        tools = find_maker(&identities, key, made);
    }
    return tools ? *tools : (KnownTools){.flang = "unknown"};
}

void catalog_note(Catalog *catalog)
{
    if (!catalog->has_looked)
        return;
    recent_identities(catalog);
    if (!catalog->has_nodes)
        return;
    Identities now = catalog_identities(catalog);
    Str bytes = bytes_of(&now);
    if (!now.count || (str_equal(bytes, bytes_of(&catalog->noted)) &&
                       clock_now() < catalog->noted_at + RENEWAL_MILLISECONDS))
        return;
    char note[sizeof now.items + sizeof(Digest)];
    char *end =
        mempcpy(mempcpy(note, bytes.data, bytes.size), NO_DIAGNOSTICS.data, NO_DIAGNOSTICS.size);
    cache_put(catalog->cache, &(CacheEntry){note_key(), str_between(note, end)}, 1);
    catalog->noted = now;
    catalog->noted_at = clock_now();
}
