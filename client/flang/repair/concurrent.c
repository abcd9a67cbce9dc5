/* Where flang turns a DO CONCURRENT into an acc.loop, it drops the mask and lets the index outlast
 * the loop, and it stops at a type, at a locality and at `collapse`. Such a loop becomes plain
 * ones:
 *
 *   do concurrent (i = 1:m, j = 1:n, mask) local(t)      block; integer(i%kind) :: i_1, j_2
 *                                                          !$acc loop collapse(2) private(i_1, j_2,
 * t) do i_1 = 1, m; do j_2 = 1, n if (mask) then
 */
#include "client/flang/repair/repairs.h"

/* What the outline says of a loop before any is rewritten. */
typedef struct Concurrent {
    Statement *loop, *directive;
    Statement *masked; /* the loop whose body the mask goes around */
    Statement *outermost;
} Concurrent;

/* Section 2.17.2 of OpenACC 3.3. */
static const char *implied_directive(const Statement *loop)
{
    const char *construct = enclosing(loop, is_compute)->keyword;
    return has_prefix(construct, "kernels")  ? "!$acc loop auto"
           : has_prefix(construct, "serial") ? "!$acc loop seq"
                                             : "!$acc loop independent";
}

/* `repair_private_copies` takes `local_init` off the directive again. */
static void add_locality(Source *source, Statement *directive, Statement *loop)
{
    FOR_EACH_LOCALITY (clause, loop) {
        FOR_EACH_PART (item, clause.items) {
            source->needs_symbols |= strcmp(clause.name, "local_init") == 0;
            if (strcmp(clause.name, "local_init") == 0)
                add_clause(source, directive, "local_init(@)", SPANS(item));
            else if (makes_private(directive, item.begin->text))
                continue;
            else if (strcmp(clause.name, "local") == 0)
                add_clause(source, directive, "private(@)", SPANS(item));
            else if (strcmp(clause.name, "reduce") == 0)
                add_clause(source, directive, "reduction(@@)",
                           SPANS({clause.list.begin, clause.items.begin}, item));
        }
    }
}

/* Renames the index, and returns the control of its plain DO. */
static TokenSpan take_index(Source *source, const Concurrent *concurrent, TokenSpan type,
                            TokenSpan index)
{
    const char *name = index.begin->text, *own = make_up_name(source, name);
    if (is_empty(type))
        type = new_tokens(source, text_of(source, "integer(%s%%kind)", name), NULL);
    wrap(source, concurrent->outermost, text_of(source, "block; @ :: %s", own), SPANS(type));
    TokenSpan variable = new_tokens(source, name, NULL);
    substitute_within(source, concurrent->loop, variable, own);
    substitute(source, concurrent->loop, variable, own);
    TokenSpan control = new_tokens(source, "@", SPANS(index));
    for (Token *colon; (colon = find(control, ":")) != control.end;)
        colon->text = ",";
    return control;
}

static void rewrite(Source *source, const Concurrent *concurrent)
{
    Statement *loop = concurrent->loop, *directive = concurrent->directive;
    TokenSpan header = inside(loop->rest), type = {header.begin, header.begin}, mask = type;
    Token *indices = past_double_colon(header);
    if (indices) {
        type.end = indices->prev->prev;
        header.begin = indices;
    }
    VEC(TokenSpan) controls = {0};
    FOR_EACH_PART (part, header) {
        if (is(part.begin->next, "="))
            VEC_PUSH(source->arena, &controls, take_index(source, concurrent, type, part));
        else
            mask = part;
    }
    if (!is_empty(mask)) {
        insert_after(source, concurrent->masked, "if (@) then", SPANS(mask));
        insert_at_end(source, concurrent->masked, "end if");
    }

    if (!directive)
        directive = insert_before(source, loop, implied_directive(loop), NULL);
    if (!find_clause(directive, "collapse").name && !find_clause(directive, "tile").name)
        add_clause(source, directive, text_of(source, "collapse(%u)", controls.count), NULL);
    add_locality(source, directive, loop);
    /* The statement itself becomes the innermost loop, which a CYCLE may name. */
    for (uint32_t i = 0; i < controls.count; i++) {
        TokenSpan control = controls.items[i];
        add_clause(source, directive, text_of(source, "private(%s)", control.begin->text), NULL);
        if (i + 1 == controls.count) {
            replace(source, loop, (TokenSpan){loop->action, &loop->tail}, "do @", &control);
        } else {
            insert_before(source, loop, "do @", &control);
            insert_after(source, loop->end, "end do", NULL);
        }
    }
}

void repair_concurrent_loops(Source *source)
{
    VEC(Concurrent) loops = {0};
    FOR_EACH_STATEMENT (loop, source) {
        if (loop->kind != STATEMENT_DO_CONCURRENT || !count_indices(loop))
            continue;
        Statement *directive = directive_of(loop);
        if (directive || enclosing(loop, is_compute))
            VEC_PUSH(source->arena, &loops,
                     (Concurrent){loop, directive, directive ? innermost_shared_loop(loop) : loop,
                                  outermost_in_scope(loop)});
    }
    VEC_FOR_EACH (loop, &loops)
        rewrite(source, loop);
}
