// The checks of the warp functions, for both languages. WARP(name, ...) calls one, and WARP0(name) one without arguments.
const int rank = kernport_thread_rank(), count = kernport_thread_count(), lane = rank % KERNPORT_LANES, first = rank - lane;
const int lanes = count - first < KERNPORT_LANES ? count - first : KERNPORT_LANES, base = 10000 * (int)get_group_id(0), own = base + rank;
const kernport_mask every = ~(kernport_mask)0, present = every >> (8 * sizeof every - lanes);
#define AT(source) ((source) < lanes ? base + first + (source) : 0)

SET_ACTIVE(true);
CHECK(WARP(shfl_sync, every, own, 3) == AT(3));
CHECK(WARP(shfl_sync, every, (float)own, -1, 8) == AT(lane | 7));
CHECK(WARP(shfl_up_sync, every, (double)own, 2, 16) == AT(lane % 16 < 2 ? lane : lane - 2));
CHECK(WARP(shfl_down, (long)own << 32, 5) == (long)AT(lane + 5 < KERNPORT_LANES ? lane + 5 : lane) << 32);
CHECK(WARP(shfl_xor, (uint)own, 8, 8) == AT(lane & 8 ? lane ^ 8 : lane));
CHECK(WARP(shfl_xor_sync, every, (short)-1, 1) == ((lane ^ 1) < lanes ? -1 : 0));
CHECK(WARP(ballot_sync, 0xff, lane % 2) == (0xaa & present));
CHECK(WARP(reduce_add_sync, every, lane) == lanes * (lanes - 1) / 2);

// The odd lanes sit these out.
const kernport_mask even = present & every / 3;
int same = -1;
SET_ACTIVE(lane % 2 == 0);
CHECK(WARP0(activemask) == even);
CHECK(WARP(all_sync, every, lane % 2 == 0));
CHECK(!WARP(any, lane % 2));
CHECK(WARP(uni_sync, every, lane == 2) == (lanes <= 2));
CHECK(WARP(match_any_sync, every, lane / 4 * 0.5f) == (even & (kernport_mask)15 << lane / 4 * 4));
CHECK(WARP(match_all_sync, every, 7L, &same) == even);
CHECK(same == (lane % 2 ? -1 : 1));
CHECK(WARP(reduce_min_sync, every, -lane) == -((lanes - 1) & ~1));
CHECK(WARP(reduce_or_sync, 0xf, 1u << lane % 32) == (even & 0xf));
CHECK(WARP(syncthreads_count, rank < 10) == 5);
CHECK(WARP(syncthreads_and, lane % 2 == 0));
CHECK(!WARP(syncthreads_or, lane % 2));

// A loop whose lanes leave one by one, as the translator writes it.
int rounds = 0, met = 0;
for (bool going = true; ANY_ACTIVE(going &= rounds <= lane % 4); rounds++) {
  SET_ACTIVE(going);
  const kernport_mask together = WARP(ballot, 1);
  if (going) met += together >> (lanes - 1) & 1;
  WARP0(syncwarp);
}
CHECK(rounds == 4 && met == 1 + (lane % 4 < (lanes - 1) % 4 ? lane % 4 : (lanes - 1) % 4));
