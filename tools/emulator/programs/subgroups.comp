#version 450
// Checks itself, since lavapipe's subgroups have another size: each result is also worked out from
// the lane numbers alone.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "checks.glsl"
int value(uint lane) { return int(lane * 37u % 101u) - 50; }
void accumulate(uint period) {
  uint own = gl_SubgroupInvocationID, first = 64u, last = 0u, count = 0u, below = 0u;
  int sum = 0, before = 0, least = 1000, most_so_far = -1000, eight = 0, half_wave = 0;
  for (uint lane = 0u; lane < 64u; ++lane) {
    if (lane % period != own % period) continue;
    first = min(first, lane); last = lane; ++count;
    sum += value(lane); least = min(least, value(lane));
    if (lane < own) { before += value(lane); ++below; }
    if (lane <= own) most_so_far = max(most_so_far, value(lane));
    if (lane / 8u == own / 8u) eight ^= value(lane);
    if (lane / 32u == own / 32u) half_wave += value(lane);
  }
  int x = value(own);
  check(subgroupAdd(x) == sum); check(subgroupMin(float(x)) == float(least));
  check(subgroupExclusiveAdd(x) == before); check(subgroupInclusiveMax(x) == most_so_far);
  check(subgroupInclusiveAdd(double(x)) == double(before + x));
  check(subgroupClusteredXor(x, 8u) == eight); check(subgroupClusteredAdd(x, 32u) == half_wave);
  check(subgroupOr(x == least) && subgroupAny(own == last) && subgroupAll(own >= first));
  check(subgroupAllEqual(own % period) && !subgroupAllEqual(own));
  check(subgroupElect() == (own == first)); check(subgroupBroadcastFirst(x) == value(first));
  uvec4 ballot = subgroupBallot(true);
  check(subgroupBallotBitCount(ballot) == count && subgroupBallotExclusiveBitCount(ballot) == below);
  check(subgroupBallotFindLSB(ballot) == first && subgroupBallotFindMSB(ballot) == last);
  check(subgroupInverseBallot(ballot) && subgroupBallotBitExtract(ballot, last));
  check(subgroupBallotBitCount(ballot & gl_SubgroupLeMask) == below + 1u);
  check(subgroupBallotBitCount(ballot & gl_SubgroupGeMask) == count - below);
}
void main() {
  uint own = gl_SubgroupInvocationID;
  check(gl_SubgroupID * gl_SubgroupSize + own == gl_LocalInvocationIndex && gl_NumSubgroups == 2u);
  // Vulkan's SPIR-V has these for 32 bits only.
  uint64_t run = 7ul << own;
  check(findLSB(run) == own && findMSB(run) == min(own + 2u, 63u) && bitCount(run) == min(64u - own, 3u));
  check(findMSB(int64_t(~0ul << own)) == int(own) - 1 && findLSB(uint64_t(own / 64u)) == -1);
  check(findMSB(int16_t(-1 << own % 16u)) == int(own % 16u) - 1 && findLSB(uint16_t(own << 16)) == -1);
  int x = value(own), kept = 0;
  check(subgroupShuffle(x, own * 5u % 64u) == value(own * 5u % 64u));
  check(subgroupShuffleXor(x, 33u) == value(own ^ 33u) && subgroupBroadcast(x, 40u) == value(40u));
  int above = subgroupShuffleDown(x, 3u);
  check(own > 60u || above == value(own + 3u));
  check(subgroupQuadSwapDiagonal(x) == value(own ^ 3u));
  check(subgroupQuadBroadcast(x, 2u) == value(own / 4u * 4u + 2u));
  // Lanes that have left the loop keep their values while the others reduce.
  for (uint turn = 0u;; ++turn) {
    if (own % 3u == turn) accumulate(3u);
    kept = x * 3 + int(turn);
    if (turn >= own % 3u) break;
  }
  check(kept == x * 3 + int(own % 3u));
  // So do those that took the other side of a branch.
  if (own % 2u == 0u) kept = x; else kept = subgroupInclusiveAdd(1);
  check(kept == (own % 2u == 0u ? x : int(own + 1u) / 2));
  accumulate(1u);
  finish();
}
