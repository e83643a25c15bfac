// For programs that check themselves: each failed check sets its bit.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Verdict { uint finished, failed[2]; };
uint checked = 0u;
void check(bool holds) {
  if (!holds) atomicOr(failed[checked / 32u], 1u << checked % 32u);
  ++checked;
}
void finish() { atomicAdd(finished, 1u); }
