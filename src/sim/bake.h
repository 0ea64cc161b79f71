// The recorded simulation: each system's whole state, every few steps. Any instant is then stepped
// to from the record before it, so it is the same however many records there are.
#ifndef KR_SIM_BAKE_H
#define KR_SIM_BAKE_H

#include "base/log.h"
#include "sim/lattice.h"

typedef struct {
    kr_prepared_system prepared;
    kr_lattice_rest rest;
    size_t spacing;             // steps from one record to the next
    KR_ARRAY(kr_state) records; // from step 0; there is always that one
} kr_recording;

typedef struct {
    kr_recording *systems; // as the script's
    size_t count;
} kr_bake;

// With nothing simulated yet. It borrows the rig.
kr_bake kr_bake_create(const kr_rig *rig);
void kr_bake_release(kr_bake *bake);
// Keeps the first record.
void kr_recording_clear(kr_recording *recording);

// Whether simulating up to that time stays within the limits.
bool kr_bake_check(const kr_bake *bake, double seconds, kr_log *log);

// Records the system's next state that is due by that time. False if none is.
bool kr_bake_extend(kr_bake *bake, size_t system, double seconds);

// Any thread may call it. The caller frees the particles.
kr_state kr_recording_recall(const kr_recording *recording, double seconds);

#endif
