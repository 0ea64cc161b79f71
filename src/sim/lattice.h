// Steps a chain or a sheet of springs, by extended position-based dynamics in small substeps, which
// no stiffness can make unstable.
//
// M. Macklin, M. Müller and N. Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", 2016; M. Macklin and others, "Small Steps in Physics Simulation", 2019.
#ifndef KR_SIM_LATTICE_H
#define KR_SIM_LATTICE_H

#include "sim/interval.h"
#include "sim/state.h"

// Its springs are slack or taut as they are laid out at the first instant.
typedef struct {
    double along, across; // lengths at rest
    kr_vec3 root;         // one link back from the first mass, in the mount's space
} kr_lattice_rest;

kr_lattice_rest kr_lattice_measure(const kr_prepared_system *prepared, const kr_instant *first);
// Straight from end to end, and still.
kr_state kr_lattice_lay_out(const kr_prepared_system *prepared, const kr_instant *first);

// In each step. A pull travels about a link in a substep, so longer chains take more.
int kr_lattice_count_substeps(const kr_lattice *lattice);

void kr_lattice_step(kr_interval *interval, const kr_step *step, const kr_lattice_rest *rest,
                     kr_state *state);

// Of a sheet; a unit vector, or zero.
kr_vec3 kr_lattice_normal(const kr_lattice *lattice, const kr_particle *masses, size_t index);

#endif
