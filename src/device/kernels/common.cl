// What all the kernels share. They are OpenCL C 1.2, with no extension; docs/gpu.md has the design.
//
// A *placement* is one word: the left diagonals that its queens take, and from bit 32 the right ones.
// One colour has at most 32 of each. A *list* is a start and a length in an arena of placements. It
// holds every placement, on the rows filled so far, that has one set of columns. Columns are packed:
// those of one parity are numbered from 0 to 15.
//
// The host defines GROUP, the work-items of a group, and the limits that it must keep to itself:
// STEPS, SLOTS, MOST_PAIRS, MOST_MEMBERS, NOBODY, SLICES, ARENA_FULL and CELL_WRAPPED.

#define ENTRY kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define HELPER static inline
#define LOCAL_POINTER local
#define UNROLLED _Pragma("unroll")

// The host sends many launches before it looks at any. Each has one of these, which starts at zero.
typedef struct {
    uint fault;   // why this launch, or one before it, is void
    uint cursor;  // deals out room, or tasks
    uint groups;  // how many have run to their end
} Outcome;

// After a fault no launch does anything, so the host can go on from the first that failed.
HELPER bool follows_a_fault(global Outcome *own) {
    uint fault = own[-1].fault;
    if (fault && get_group_id(0) == 0 && get_local_id(0) == 0) own->fault = fault;
    return fault;
}

// A driver may cut a launch short and still report success. Call this after the group's last barrier.
HELPER void sign_off(global Outcome *own) {
    if (get_local_id(0) == 0) atomic_inc(&own->groups);
}
