/* A first pass gathers the rows of `entries`, and a second those of `contents`. The layout is that
 * of https://www.sqlite.org/fileformat.html, "B-tree Pages" and "Record Format". */
#include "storage/salvage.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/database.h"
#include "storage/value.h"

enum {
    PAGE = DATABASE_PAGE_SIZE,
    TABLE_LEAF = 0x0d,
    CELL_COUNT_AT = 3,
    CELL_POINTERS_AT = 8,
    LINK_SIZE = 4, /* of the number of the next overflow page */
    MOST_LOCAL = PAGE - 35,
    LEAST_LOCAL = (PAGE - 12) * 32 / 255 - 23,
    FIRST_BLOB_TYPE = 12,
    MAX_COLUMNS = 4,

    PAGE_COST = PAGE / 8,
    ENTRY_COST = 2 * PAGE,
};

typedef struct EntryRow {
    uint64_t id;
    int64_t checksum;
    Digest key;
} EntryRow;

/* A row, as far as it lies in its own page. */
typedef struct Cell {
    uint64_t id;
    uint64_t types[MAX_COLUMNS];
    size_t column_count;
    Str values;
    uint64_t overflow; /* the page with the rest, or 0 */
} Cell;

struct Salvage {
    int file;
    uint64_t page_count;
    Blob *rows; /* sorted by id after the first pass */
    bool has_rows;
    uint64_t page_number; /* from 1 */
    size_t next_cell, cell_count;
    char page[PAGE];
};

static Str take(Str *bytes, size_t size)
{
    Str taken = {bytes->data, MIN(size, bytes->size)};
    *bytes = (Str){bytes->data + taken.size, bytes->size - taken.size};
    return taken;
}

static uint64_t big_endian(Str bytes)
{
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | (uint8_t)bytes.data[i];
    return number;
}

/* None of ours is large enough to need a ninth byte. */
static uint64_t take_varint(Str *bytes)
{
    uint64_t number = 0, byte;
    do {
        byte = big_endian(take(bytes, 1));
        number = number << 7 | (byte & 0x7f);
    } while (byte & 0x80);
    return number;
}

static uint64_t size_of_type(uint64_t type)
{
    static const uint8_t sizes[FIRST_BLOB_TYPE] = {0, 1, 2, 3, 4, 6, 8, 8};
    return type < FIRST_BLOB_TYPE ? sizes[type] : (type - FIRST_BLOB_TYPE) / 2;
}

static bool read_page(const Salvage *salvage, uint64_t number, char page[static PAGE])
{
    return number && pread(salvage->file, page, PAGE, (off_t)(number - 1) * PAGE) == PAGE;
}

static Cell read_cell(const char *page, size_t index)
{
    Str bytes = {page, PAGE};
    take(&bytes, big_endian((Str){page + CELL_POINTERS_AT + 2 * index, 2}));
    uint64_t size = take_varint(&bytes), local = size;
    Cell cell = {.id = take_varint(&bytes)};
    if (size > MOST_LOCAL)
        local = LEAST_LOCAL + (size - LEAST_LOCAL) % (PAGE - LINK_SIZE);
    cell.values = take(&bytes, local > MOST_LOCAL ? LEAST_LOCAL : local);
    cell.overflow = size > MOST_LOCAL ? big_endian(take(&bytes, LINK_SIZE)) : 0;
    Str types = take(&cell.values, take_varint(&cell.values) - 1);
    while (types.size && cell.column_count < MAX_COLUMNS)
        cell.types[cell.column_count++] = take_varint(&types);
    return cell;
}

/* The first column of either table is the row's id, and takes no room. */
static void note_entry(Salvage *salvage, Cell cell)
{
    EntryRow row = {.id = cell.id};
    if (cell.column_count != MAX_COLUMNS || size_of_type(cell.types[1]) != sizeof row.key)
        return;
    Str key = take(&cell.values, sizeof row.key);
    memcpy(row.key.bytes, key.data, key.size);
    row.checksum = (int64_t)big_endian(take(&cell.values, size_of_type(cell.types[2])));
    blob_append(salvage->rows, (Str){(const char *)&row, sizeof row});
}

static int compare_rows(const void *a, const void *b)
{
    uint64_t first = ((const EntryRow *)a)->id, second = ((const EntryRow *)b)->id;
    return (first > second) - (first < second);
}

static Blob *read_value(const Salvage *salvage, Cell cell, size_t size)
{
    Blob *value = blob_new(size);
    if (!value)
        return NULL;
    blob_append(value, take(&cell.values, size));
    for (char page[PAGE]; value->size < size && read_page(salvage, cell.overflow, page);) {
        Str bytes = {page, PAGE};
        cell.overflow = big_endian(take(&bytes, LINK_SIZE));
        blob_append(value, take(&bytes, size - value->size));
    }
    return value;
}

/* Free pages may hold rows that were deleted, so an id can have several. */
static Blob *match_value(const Salvage *salvage, Cell cell, size_t limit, Digest *key)
{
    const EntryRow *rows = (const EntryRow *)salvage->rows->data;
    size_t count = salvage->rows->size / sizeof *rows;
    const EntryRow *row =
        bsearch(&(EntryRow){.id = cell.id}, rows, count, sizeof *rows, compare_rows);
    if (!row || cell.column_count != 2 || size_of_type(cell.types[1]) > limit)
        return NULL;
    while (row > rows && row[-1].id == cell.id)
        row--;
    Blob *value = read_value(salvage, cell, size_of_type(cell.types[1]));
    for (; value && row < rows + count && row->id == cell.id; row++)
        if (value_checksum(digest_str(&row->key), blob_str(value)) == row->checksum) {
            *key = row->key;
            return value;
        }
    blob_release(value);
    return NULL;
}

static void turn_page(Salvage *salvage)
{
    if (++salvage->page_number > salvage->page_count && !salvage->has_rows) {
        qsort(salvage->rows->data, salvage->rows->size / sizeof(EntryRow), sizeof(EntryRow),
              compare_rows);
        salvage->has_rows = true;
        salvage->page_number = 1;
    }
    bool is_leaf =
        read_page(salvage, salvage->page_number, salvage->page) && salvage->page[0] == TABLE_LEAF;
    uint64_t count = is_leaf ? big_endian((Str){salvage->page + CELL_COUNT_AT, 2}) : 0;
    salvage->cell_count = MIN(count, (PAGE - CELL_POINTERS_AT) / 2);
    salvage->next_cell = 0;
}

bool salvage_is_done(const Salvage *salvage)
{
    return salvage->has_rows && salvage->page_number > salvage->page_count;
}

Blob *salvage_next(Salvage *salvage, size_t limit, int64_t *budget, Digest *key)
{
    Blob *value = NULL;
    while (!value && *budget > 0 && !salvage_is_done(salvage)) {
        if (salvage->next_cell == salvage->cell_count) {
            turn_page(salvage);
            *budget -= PAGE_COST;
        } else if (salvage->has_rows) {
            value =
                match_value(salvage, read_cell(salvage->page, salvage->next_cell++), limit, key);
        } else {
            note_entry(salvage, read_cell(salvage->page, salvage->next_cell++));
        }
    }
    *budget -= value ? (int64_t)MAX(value->size, ENTRY_COST) : 0;
    return value;
}

Salvage *salvage_open(int file)
{
    struct stat status;
    Salvage *salvage = fstat(file, &status) == 0 ? calloc(1, sizeof *salvage) : NULL;
    if (salvage && (salvage->rows = blob_new(0))) {
        salvage->file = file;
        salvage->page_count = (uint64_t)status.st_size / PAGE;
        return salvage;
    }
    free(salvage);
    if (file >= 0)
        close(file);
    return NULL;
}

void salvage_close(Salvage *salvage)
{
    if (!salvage)
        return;
    close(salvage->file);
    blob_release(salvage->rows);
    free(salvage);
}
