/* What code that was compiled for the cores calls. It is a library of its own, because it needs
 * LLVM's OpenMP runtime. */
#pragma once

#include <stdint.h>

/* It starts with an int32_t: how many threads to ask OpenMP for. */
typedef struct ThreadTeam ThreadTeam;

/* With less work than this, a construct need not ask for a team. */
extern _Atomic int64_t acckiln_least_work;

/* Returns NULL if the construct is not to run on the cores, or is better off on one thread. All
 * threads go to one `dimension` of gangs, counted from 0. `takes_turns` is 1 if they may. */
ThreadTeam *acckiln_form_team(const char *file, int64_t line, int64_t work, int64_t dimension,
                              int64_t most_gangs, int64_t takes_turns);
/* After the parallel region. */
void acckiln_end_team(ThreadTeam *team);

/* The rest are for each thread in the region. */

void acckiln_join_team(ThreadTeam *team);
void acckiln_leave_team(void);

/* The gang's number, and how many there are, for a loop with a bit for each of its dimensions. */
int64_t acckiln_cores_gang(int64_t dimensions);
int64_t acckiln_cores_gangs(int64_t dimensions);

/* Around the update of a reduction's result. Gangs take turns in the order of their numbers. */
void acckiln_take_turn(void);
void acckiln_end_turn(void);
