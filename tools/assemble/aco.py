"""Our code beside that of Mesa's RADV with ACO."""

from tools.assemble.corpus import Outcome
from tools.bench.peers import Peers
from tools.corpus.programs import Program


def compare_with_aco(outcomes: dict[Program, Outcome], peers: Peers) -> str:
    """Over the programs that both compile to the same hardware stages."""
    programs = stages = as_many_waves = our_bytes = their_bytes = 0
    with peers.khronos() as radv:
        for program, outcome in outcomes.items():
            if not outcome.stages:
                continue
            answer = radv.ask(["--statistics", "--target=gfx1030", *program.arguments()])
            if not answer[0].isdigit() or len(answer) != 2 * len(outcome.stages):
                continue
            programs += 1
            for ours, size, waves in zip(outcome.stages, answer[0::2], answer[1::2], strict=True):
                stages += 1
                our_bytes += ours["code_bytes"]
                their_bytes += int(size)
                as_many_waves += ours["waves"] >= int(waves) // 2  # RADV counts waves of 32.
    return (
        f"{programs} programs: {our_bytes:,} bytes, {our_bytes / max(their_bytes, 1):.3f} of ACO's "
        f"{their_bytes:,}; as many waves in {as_many_waves} of {stages} stages"
    )
