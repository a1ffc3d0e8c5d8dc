// Adds a queen, on the next row, to every list.
//
//     for each lane, and each set of columns on the next level:        one group
//         for each column of the set:                                  a share of the group
//             for each placement in the list of the set without it:
//                 if a queen in that column is safe, keep the placement with that queen
//
// Say the lists of {0, 2} and {1, 2} hold two placements each, and that of {0, 1} none. Then the list
// of {0, 1, 2} is given room for four. It keeps those of the first two that column 1 can join, and
// those of the other two that column 0 can.

// Loads in flight. More hide latency, and take registers.
#define AHEAD 4

// AMD's compiler turns an atomic whose address all work-items share into a loop over them, of hundreds
// of instructions. It cannot know that a place in an arena is below 2^31.
#ifdef __AMDGCN__
#define OPAQUE_ZERO(place) ((place) >> 31)
#else
#define OPAQUE_ZERO(place) 0
#endif

// One row, and the level of the ladder that it leads to.
typedef struct {
    uint first_list, lists_per_lane;  // of the level before
    uint parents, first_parent;       // how many each set has, and where their table starts
    uint sets;
    uint left, right, open;  // the diagonals of the row's first square, and its open columns
    uint is_tight;           // whether to count a list before placing it, which saves room for one more read
} Level;

// A parent is its number in the level before, and in four bits the column that it lacks.
ENTRY void grow(Level level, global const uint *parents, global const ulong *from, global const uint2 *lists,
                global ulong *to, global uint2 *grown, uint capacity, global Outcome *outcomes, uint launch) {
    local uint bound, start, kept[2];
    global Outcome *outcome = outcomes + launch;
    if (follows_a_fault(outcome)) return;
    uint me = get_local_id(0), task = get_group_id(0), lane = task / level.sets, set = task % level.sets;
    uint share = GROUP / level.parents, mine = me / share;
    uint2 list = (uint2)(0, 0);
    ulong queen = 0;
    if (me == 0) bound = kept[0] = 0;
    if (mine < level.parents) {
        uint parent = parents[level.first_parent + set * level.parents + mine], column = parent & 15;
        queen = (ulong)(1u << (level.left + column)) | (ulong)(1u << (level.right + column)) << 32;
        if (level.open >> column & 1) list = lists[level.first_list + lane * level.lists_per_lane + (parent >> 4)];
    }
    uint first = list.x + me % share, end = list.x + list.y, wanted = me % share ? 0 : list.y;
    if (level.is_tight) {
        wanted = 0;
        for (uint at = first; at < end; at += share) wanted += !(from[at] & queen);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // The parents are distinct lists of one arena, so their sum cannot wrap.
    if (wanted) atomic_add(&bound, wanted);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0) start = atomic_add(&outcome->cursor, bound);
    barrier(CLK_LOCAL_MEM_FENCE);
    // The cursor can wrap only after it has passed the end, and so after this fault.
    if (start > capacity || bound > capacity - start) {
        if (me == 0) atomic_or(&outcome->fault, ARENA_FULL);
        end = 0;
    }

    for (uint at = first; at < end; at += AHEAD * share) {
        ulong words[AHEAD];
        bool fits[AHEAD];
        uint found = 0;
        UNROLLED for (uint i = 0; i < AHEAD; i++) words[i] = at + i * share < end ? from[at + i * share] : queen;
        UNROLLED for (uint i = 0; i < AHEAD; i++) found += fits[i] = !(words[i] & queen);
        uint place = start + atomic_add(kept + OPAQUE_ZERO(list.x), found);
        UNROLLED for (uint i = 0; i < AHEAD; i++) if (fits[i]) to[place++] = words[i] | queen;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0) grown[task] = (uint2)(start, kept[0]);
    sign_off(outcome);
}
