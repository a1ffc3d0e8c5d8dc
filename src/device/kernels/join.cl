// Adds the last three queens, the *tail*, to every list of *heads*, and counts the results in cells.
//
//     for each lane, and each set of head columns:                     one group
//         for each chunk of its list:
//             make a plane for each square of the tails' rows:         a bit for each placement that leaves it open
//             for each three further columns, and pair of members:     one work-item
//                 for each of the six orders of those columns:
//                     cell += popcount(plane & plane & plane), unless the tail attacks itself
//
// Say a list has four placements, and the squares of a tail have the planes 1101, 0111 and 1100. Their
// AND is 0100, so that tail adds 1 to the cell of the lane, the head's and the tail's columns, and
// the member that has those rows.
//
// With chunks of 16 steps it takes 24 KiB of local memory. A byte more would fit only three groups
// on NVIDIA's consumer cards, in the place of four.

// AMD's waves have up to 64 work-items. Small groups need shorter chunks to keep two waves on each SIMD.
#if defined(__AMDGCN__) && GROUP < 256 && STEPS > 8
#undef STEPS
#define STEPS 8
#endif

#define SQUARES (16 * SLOTS)
// The distances that two of a tail's three columns can have.
#define DISTANCES 14

// A batch of lanes, where their cells are, and the members to fill.
typedef struct {
    uint first_list, first_lane, lanes, heads;
    uint first_value, stride;          // a cell has `stride` values, one for each member
    uint full_lanes, sets, edge_sets;  // a full lane has a cell for each set, and any other for the first few
    uint size, pairs;
    uint may_wrap;          // set unless the host has proved that no cell can; checking waits for each add
    uint slot[SLOTS];       // a tail row's number, and from bit 8 its open columns
    uint pair[MOST_PAIRS];  // four bits for each of two shared slots and two own ones, then six for each member
} Batch;

// Swaps the rows and the columns of a square of bits.
HELPER void transpose(uint bits[32]) {
    UNROLLED for (uint stage = 0; stage < 5; stage++) {
        uint apart = 16 >> stage, mask = 0xffffffffu / ((1u << apart) + 1);
        UNROLLED for (uint i = 0; i < 32; i++) {
            if (i & apart) continue;
            uint low = bits[i], high = bits[i + apart];
            bits[i] = bitselect(high << apart, low, mask);
            bits[i + apart] = bitselect(high, low >> apart, mask);
        }
    }
}

// Gives each diagonal a plane of the placements that take it. A work-item turns 32 left or right halves.
// Beyond the end of the list every diagonal is taken, so nothing there is counted. Each plane is rotated
// by its diagonal's number, which puts one step of neighbouring planes in different banks.
HELPER void slice(global const uint *halves, uint count, uint steps, LOCAL_POINTER uint2 taken[64][STEPS]) {
    uint me = get_local_id(0), bits[32];
    if (me >= 4 * steps) return;
    UNROLLED for (uint i = 0; i < 32; i++) bits[i] = i * 4 * steps + me < 2 * count ? halves[i * 4 * steps + me] : ~0u;
    transpose(bits);
    UNROLLED for (uint i = 0; i < 32; i++) ((LOCAL_POINTER uint *)taken[(me & 1) * 32 + i])[(me / 2 + 2 * i) % (2 * STEPS)] = bits[i];
}

// Gives each square of the tails' rows a plane of the placements that leave it open.
HELPER void open_squares(LOCAL_POINTER uint2 taken[64][STEPS], LOCAL_POINTER uint *slots, uint size, uint steps,
                         LOCAL_POINTER uint2 open[STEPS][SQUARES]) {
    for (uint square = get_local_id(0); square < size / 2 * SLOTS; square += GROUP) {
        uint column = square / SLOTS, slot = slots[square % SLOTS], row = slot & 31;
        uint left = (row + 1) / 2 + column, right = 32 + (size - row) / 2 + column;
        uint is_open = slot >> (8 + column) & 1 ? ~0u : 0;
        for (uint step = 0; step < steps; step++) {
            uint2 l = taken[left][(step + left) % STEPS], r = taken[right][(step + right) % STEPS];
            open[step][square] = (uint2)(is_open & ~(l.x | r.x), is_open & ~(l.y | r.y));
        }
    }
}

// Which of a tail's three columns row `r` takes, in each of the six orders. Rows 2 and 3 are the two members' own.
HELPER uint place(uint order, uint r) {
    uint first = order / 2, second = order % 2 + (order % 2 >= first);
    return r == 0 ? first : r == 1 ? second : 3 - first - second;
}

// Numbers the pairs of a tail's columns from 0, and gives the least distance that such a pair can have.
HELPER uint couple(uint one, uint other) { return one + other - 1; }
HELPER uint nearest(uint two) { return two == couple(0, 2) ? 2 : 1; }

// For two of a tail's columns and their distance, notes the orders in which those two queens attack each other.
HELPER void note_attacks(uint row[4], LOCAL_POINTER ushort attacks[3][DISTANCES]) {
    for (uint i = 0; i < 3 * DISTANCES; i++) attacks[i / DISTANCES][i % DISTANCES] = 0;
    UNROLLED for (uint i = 0; i < 12; i++) {
        UNROLLED for (uint one = 0; one < 3; one++) {
            uint order = i % 6, other = (one + 1) % 3, rows[3] = {row[0], row[1], row[2 + i / 6]};
            uint two = couple(place(order, one), place(order, other)), apart = abs_diff(rows[one], rows[other]) - nearest(two);
            if (apart < DISTANCES) attacks[two][apart] |= 1 << i;
        }
    }
}

HELPER uint attacking(LOCAL_POINTER ushort attacks[3][DISTANCES], uint column[3], uint left, uint right) {
    return attacks[couple(left, right)][column[right] - column[left] - nearest(couple(left, right))];
}

// The hot loop: twelve tails on 64 placements. `ones` keeps each position's parity, so only carries need a popcount.
HELPER void tally(bool is_first, LOCAL_POINTER uint2 *open, uint column[3], uint slot[4], uint ones[12], uint sums[12]) {
    uint2 planes[4][3];
    UNROLLED for (uint i = 0; i < 12; i++) planes[i / 3][i % 3] = open[column[i % 3] * SLOTS + slot[i / 3]];
    UNROLLED for (uint i = 0; i < 12; i++) {
        uint2 a = planes[0][place(i % 6, 0)], b = planes[1][place(i % 6, 1)], c = planes[2 + i / 6][place(i % 6, 2)];
        uint x = a.x & b.x & c.x, y = a.y & b.y & c.y;
        sums[i] = is_first ? popcount(y) : sums[i] + 2 * popcount((x & y) | (ones[i] & (x | y)));
        ones[i] = is_first ? x : ones[i] ^ x ^ y;
    }
}

// A task is one list: a lane, and a head's columns. Groups stay, and draw tasks until none is left. A work-item keeps
// to one pair of members, and takes every `teams`th set of three columns. Its neighbours add to neighbouring cells.
// A tail is its three columns, in four bits each, and then the number of the set that it completes.
ENTRY void join(Batch batch, global const ulong *placements, global const uint2 *lists, global const uint *tails,
                global const uint *tail_ends, global uint *cells, global Outcome *outcomes, uint launch) {
    local uint2 taken[64][STEPS], open[STEPS][SQUARES];
    local ushort all_attacks[MOST_PAIRS][3][DISTANCES];
    local uint slots[SLOTS], drawn;
    global Outcome *outcome = outcomes + launch;
    if (follows_a_fault(outcome)) return;
    uint me = get_local_id(0), teams = GROUP / batch.pairs, team = me / batch.pairs, pair = 0, slot[4], row[4];
    LOCAL_POINTER ushort (*attacks)[DISTANCES] = all_attacks[me % batch.pairs];
    // Constant indices keep the argument out of slow private memory.
    UNROLLED for (uint i = 0; i < MOST_PAIRS; i++) pair = i == me % batch.pairs ? batch.pair[i] : pair;
    UNROLLED for (uint i = 0; i < SLOTS; i++) if (me == i) slots[i] = batch.slot[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint i = 0; i < 4; i++) slot[i] = pair >> 4 * i & 15, row[i] = (slots[slot[i]] & 31) / 2;
    if (team == 0) note_attacks(row, attacks);

    for (uint next = get_group_id(0);;) {
        if (me == 0) drawn = next;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint task = drawn;
        if (task >= batch.lanes * batch.heads) break;
        if (me == 0) next = get_num_groups(0) + atomic_inc(&outcome->cursor);

        uint lane = batch.first_lane + task / batch.heads, head = task % batch.heads, full = min(lane, batch.full_lanes);
        uint first_tail = tail_ends[2 * head], end_tail = tail_ends[2 * head + 1 + (lane < batch.full_lanes)];
        uint2 list = lists[batch.first_list + task];
        global uint *lane_cells = cells + (batch.first_value + (full * batch.sets + (lane - full) * batch.edge_sets) * batch.stride);
        if (first_tail == end_tail) list.y = 0;
        // Even with nothing to do, all must have read `drawn` before it is written again.
        if (!list.y) barrier(CLK_LOCAL_MEM_FENCE);

        for (uint first = 0; first < list.y; first += 64 * STEPS) {
            uint steps = min((list.y - first + 63) / 64, (uint)STEPS);
            slice((global const uint *)(placements + list.x + first), list.y - first, steps, taken);
            barrier(CLK_LOCAL_MEM_FENCE);
            open_squares(taken, slots, batch.size, steps, open);
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint at = first_tail + team; at < end_tail && team < teams; at += teams) {
                uint tail = tails[at], column[3] = {tail & 15, tail >> 4 & 15, tail >> 8 & 15}, ones[12] = {0}, sums[12] = {0};
                uint spoilt = attacking(attacks, column, 0, 1) | attacking(attacks, column, 0, 2) | attacking(attacks, column, 1, 2);
                tally(true, open[0], column, slot, ones, sums);
#if ROLLED
                _Pragma("unroll 1") for (uint step = 1; step < steps; step++) tally(false, open[step], column, slot, ones, sums);
#else
                // No compiler unrolls it if it can break.
                UNROLLED for (uint step = 1; step < STEPS; step++)
                    if (step < steps) tally(false, open[step], column, slot, ones, sums);
#endif
                UNROLLED for (uint m = 0; m < 2; m++) {
                    uint sum = 0, member = pair >> (16 + 6 * m) & 63;
                    UNROLLED for (uint i = 6 * m; i < 6 * m + 6; i++) {
                        uint found = sums[i] + popcount(ones[i]);
                        sum += spoilt >> i & 1 ? 0 : found;
                    }
                    if (!sum || member == NOBODY) continue;
                    global uint *cell = lane_cells + ((tail >> 12) * batch.stride + member);
                    // Compilers would merge two adds into one that always waits for its result.
                    if (!batch.may_wrap) atomic_add(cell, sum);
                    else if (atomic_sub(cell, -sum) > ~sum) atomic_or(&outcome->fault, CELL_WRAPPED);
                }
            }
        }
    }
    sign_off(outcome);
}
