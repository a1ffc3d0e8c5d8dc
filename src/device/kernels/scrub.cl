// Tests the memory that a stress test's counts leave free. No count uses it.
//
//     for each word of a block:
//         count it, unless it still holds the last round's pattern
//         write this round's pattern

// It differs from word to word and from block to block, and every other round flips all its bits.
HELPER uint pattern(uint at, uint block, uint round) {
    return (at * 0x9e3779b1u ^ (block + round / 2) * 0x85ebca6bu) ^ (round % 2 ? ~0u : 0);
}

// Round 0 only writes. The outcome's cursor is set if a word was wrong.
ENTRY void scrub(global uint *words, uint count, uint block, uint round, global Outcome *outcomes, uint launch) {
    bool is_wrong = false;
    for (uint at = get_global_id(0); at < count; at += get_global_size(0)) {
        is_wrong |= round && words[at] != pattern(at, block, round - 1);
        words[at] = pattern(at, block, round);
    }
    if (is_wrong) atomic_or(&outcomes[launch].cursor, 1u);
    barrier(CLK_LOCAL_MEM_FENCE);
    sign_off(outcomes + launch);
}
