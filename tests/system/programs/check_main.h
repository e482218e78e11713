// The main function of the checker's test programs. Unlike run_scenario, it leaks nothing.
#pragma once

#include <stdio.h>
#include <string.h>

#include "common.h"

/// Runs each scenario that the arguments name. Rank 0 prints "finished" after MPI_Finalize.
static inline int run_scenarios(int argc, char** argv, int thread_level, const Scenario* scenarios) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, thread_level, &provided);
    require(provided >= thread_level, "support for threads");
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    adopt_world(group);
    for (int i = 1; i < argc; ++i) {
        const Scenario* scenario = scenarios;
        while (scenario->name && strcmp(scenario->name, argv[i]) != 0) ++scenario;
        require(scenario->name != NULL, "a known scenario");
        scenario->run();
    }
    MPI_Group_free(&group);
    MPI_Finalize();  // site: finalize
    if (world_rank == 0) puts("finished");
    return 0;
}
