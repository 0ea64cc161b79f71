// Runs a project's simulation as far as its chosen frames need.
#ifndef KR_BATCH_SIMULATION_H
#define KR_BATCH_SIMULATION_H

#include "batch/project.h"

// At load: simulates nothing, but refuses what would pass a limit.
kr_status kr_project_prepare_simulation(kr_project *project);

// Takes what it can from --bake, and keeps that up to date. The project's shot then shows it.
kr_status kr_project_simulate(kr_project *project, kr_observer observer);
// Likewise for any bake of the project's scene, up to that time, and with no file.
kr_status kr_project_extend_bake(kr_project *project, kr_bake *bake, double seconds,
                                 kr_observer observer);
// The time of the last chosen frame.
double kr_project_last_seconds(const kr_project *project);

// Every particle at every chosen frame, as CSV.
kr_status kr_project_write_trajectories(kr_project *project, const char *path,
                                        kr_observer observer);

// bake_file.c. Loading is false, and leaves the bake empty, unless the file is whole and current.
bool kr_project_load_bake(kr_project *project, const char *path);
bool kr_project_save_bake(kr_project *project, const char *path);

#endif
