// Multiplies each term's light cell by its dark one, so that only a few partial sums go back to the host.
//
//     for each set of even columns:                                    one group, or a few
//         sum = 0
//         for each set of odd columns, and each member:
//             sum += weight * light cell * dark cell
//
// Cells of 3 and 5, in a term of weight 2, add 30. A product of two cells fits 64 bits. Every later
// step saturates, so a sum that is too large comes back as ULONG_MAX, which the host refuses.

// Zeroes the cells of the members in `stale`.
ENTRY void clear(global uint *cells, uint first_value, uint values, uint stride, ulong stale,
                 global Outcome *outcomes, uint launch) {
    for (uint at = get_group_id(0) * GROUP + get_local_id(0); at < values; at += get_num_groups(0) * GROUP)
        if (stale >> at % stride & 1) cells[first_value + at] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sign_off(outcomes + launch);
}

HELPER ulong weigh(ulong sum, uint weight) { return mul_hi(sum, (ulong)weight) ? ULONG_MAX : sum * weight; }

// Adds up a group's totals.
HELPER void gather(ulong total, LOCAL_POINTER ulong *parts, global ulong *sum) {
    parts[get_local_id(0)] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (uint i = 1; i < GROUP; i++) total = add_sat(total, parts[i]);
        *sum = total;
    }
}

// What a set of columns adds to a cell's number after each step towards an edge.
typedef struct {
    uint reach, is_mirrored, offset[32];
} Slide;

// A colour has a slide for each of its `lanes`, and then one either way for each set of odd columns.
HELPER uint cell(global const Slide *slides, uint lanes, uint lane, uint set) {
    global const Slide *even = slides + lane, *odd = slides + lanes + 2 * set + even->is_mirrored;
    uint steps = min(even->reach, odd->reach);
    return even->offset[steps] + odd->offset[steps];
}

typedef struct {
    uint evens, odds;          // the sets of light columns
    uint low_evens, low_odds;  // how many rank below the cut's rows; a term counts twice if both its sets do
    uint quads, first_dark;    // a quad is four members' values
    uint weight[MOST_MEMBERS];
} Cut;

ENTRY void multiply_cut(Cut cut, uint first_even, global const Slide *light_slides, global const Slide *dark_slides,
                        global const uint4 *cells, global ulong *sums, global Outcome *outcomes, uint launch) {
    local ulong parts[GROUP];
    uint me = get_local_id(0), even = first_even + get_group_id(0), quad = me % cut.quads, teams = GROUP / cut.quads;
    ulong4 sum = 0;
    for (uint odd = me / cut.quads; odd < cut.odds && me < teams * cut.quads; odd += teams) {
        uint4 light = cells[cell(light_slides, cut.evens, even, odd) * cut.quads + quad];
        uint4 dark = cells[cut.first_dark + cell(dark_slides, cut.odds, odd, even) * cut.quads + quad];
        ulong4 product = convert_ulong4(light) * convert_ulong4(dark);
        sum = add_sat(sum, product);
        if (even < cut.low_evens && odd < cut.low_odds) sum = add_sat(sum, product);
    }
    ulong of_member[4] = {sum.x, sum.y, sum.z, sum.w}, total = 0;
    // Constant indices keep the argument out of slow private memory.
    UNROLLED for (uint i = 0; i < MOST_MEMBERS; i++)
        if (i / 4 == quad) total = add_sat(total, weigh(of_member[i % 4], cut.weight[i]));
    gather(total, parts, sums + even);
    sign_off(outcomes + launch);
}

typedef struct {
    uint evens, odds, even_rows, odd_rows, first_dark;
} Tile;

// SLICES groups take one set of even columns. `weight_rows` says where that set's weights start.
ENTRY void multiply_tile(Tile tile, uint first_even, global const uint *weight_rows, global const uint *weights,
                         global const uint *cells, global ulong *sums, global Outcome *outcomes, uint launch) {
    local ulong parts[GROUP];
    uint slice = first_even * SLICES + get_group_id(0), even = slice / SLICES;
    ulong total = 0;
    for (uint at = slice % SLICES * GROUP + get_local_id(0); at < tile.odds * tile.odd_rows; at += SLICES * GROUP) {
        uint odd = at / tile.odd_rows, odd_rows = at % tile.odd_rows;
        ulong sum = 0;
        for (uint even_rows = 0; even_rows < tile.even_rows; even_rows++) {
            uint light = ((even_rows * tile.evens + even) * tile.odds + odd) * tile.odd_rows + odd_rows;
            uint dark = ((odd_rows * tile.evens + even) * tile.odds + odd) * tile.even_rows + even_rows;
            sum = add_sat(sum, (ulong)cells[light] * cells[tile.first_dark + dark]);
        }
        total = add_sat(total, weigh(sum, weights[weight_rows[even] + odd]));
    }
    gather(total, parts, sums + slice);
    sign_off(outcomes + launch);
}
